"""What the kubelet does when its node runs short."""
