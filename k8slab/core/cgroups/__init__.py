"""The cgroups that the kubelet and the container runtime make, and what their files hold."""
