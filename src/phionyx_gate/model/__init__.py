"""Frozen types and errors, shared by every stage."""
