"""Finding an input on which a solution fails, and making it small."""
