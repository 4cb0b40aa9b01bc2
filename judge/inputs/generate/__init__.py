"""Making random valid inputs."""
