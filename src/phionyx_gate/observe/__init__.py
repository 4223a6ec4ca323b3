"""Stage 2: what the repository and its tests show."""
