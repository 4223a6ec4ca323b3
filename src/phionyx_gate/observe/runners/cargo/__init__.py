"""`cargo test`."""
