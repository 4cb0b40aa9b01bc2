"""Reading and writing users' files safely: YAML with line numbers, archives, atomic writes, the cache."""
