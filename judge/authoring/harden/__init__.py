"""Finding the wrong programs that a problem's cases accept, and the few inputs that defeat them."""
