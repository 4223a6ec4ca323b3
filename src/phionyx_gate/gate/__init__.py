"""The functions that join the stages."""
