"""What the containers of a pod share, and what the pause container is for."""
