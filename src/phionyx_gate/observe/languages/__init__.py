"""Syntax: definitions, tests and placeholders, one table for each language."""
