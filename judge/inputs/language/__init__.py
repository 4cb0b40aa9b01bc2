"""What descriptions are made of: expressions, and the base classes of items and of kinds of value."""
