"""One description of a problem's input, and the validator, generator, shrinker and pictures that it gives."""
