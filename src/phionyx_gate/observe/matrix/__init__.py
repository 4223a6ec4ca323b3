"""Base and new tests on base and new code."""
