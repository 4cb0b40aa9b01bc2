"""Starting, confining, measuring and ending a program. Nothing here knows a verdict."""
