"""Signed, hash-chained records, and the traces and sessions that they belong to."""
