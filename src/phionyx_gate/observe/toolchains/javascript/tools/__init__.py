"""The JavaScript runners whose tests we can tell apart: a row for each, and a module for those that need more."""
