"""Where a pod goes: filtering, scoring and preemption."""
