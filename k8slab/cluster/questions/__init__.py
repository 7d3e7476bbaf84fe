"""What-if questions. Each is tried on the model, and leaves the cluster as it was."""
