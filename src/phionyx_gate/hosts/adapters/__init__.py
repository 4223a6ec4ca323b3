"""One module for each coding agent: how its hook events are spelled, and how it is answered."""
