"""What a tool call amounts to: the checks that it ran, and the files that it read or edited."""
