"""Copies of a tree, and processes run in them."""
