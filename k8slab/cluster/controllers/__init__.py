"""The controller manager: loops that compare what should be with what is."""
