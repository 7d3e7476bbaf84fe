"""Who gets the CPU: by weight, under a quota, or on cores of its own."""
