"""Stage 1: what was claimed."""
