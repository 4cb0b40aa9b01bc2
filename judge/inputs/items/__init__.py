"""One class for each kind of item, and for each kind of value."""
