"""What the chain says, for programs and for people."""
