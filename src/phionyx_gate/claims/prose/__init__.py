"""Reads what a closing message, a pull request or a declaration claims and admits."""
