"""The only thing that changes: objects, usage, a virtual clock, and the components that act on them."""
