"""`node --test`, Vitest and Jest."""
