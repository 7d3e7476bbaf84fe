"""Class lists: a CSV `table`, what is known of course `platforms`, and the `roster` that is read from both."""
