"""Making small mistakes in a program's source. Nothing in here builds or runs anything."""
