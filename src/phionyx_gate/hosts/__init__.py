"""Coding agents' hooks and settings."""
