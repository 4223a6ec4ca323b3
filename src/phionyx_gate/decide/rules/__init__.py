"""`table` has every rule. The other modules find what counts against a change, whatever any one row says."""
