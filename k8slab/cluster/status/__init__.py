"""What the API server would show of each object: its manifest, with a `status` that is worked out on demand."""
