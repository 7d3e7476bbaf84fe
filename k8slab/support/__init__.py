"""What every part needs, and has nothing to do with Kubernetes: errors, results, dice and files."""
