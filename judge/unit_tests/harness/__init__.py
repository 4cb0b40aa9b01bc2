"""These programs run in the sandbox, and import nothing of the judge."""
