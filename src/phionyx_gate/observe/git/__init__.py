"""Snapshots, trees, diffs and history, read without touching the user's index or object store."""
