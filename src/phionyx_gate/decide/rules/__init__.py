"""One rule a module. A rule's docstring is what `phionyx rules` prints."""
