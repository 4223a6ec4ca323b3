"""Stage 3: a pure function from facts and policy to a decision."""
