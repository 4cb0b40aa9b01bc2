"""One function for each command. Each takes the command's options and returns data."""
