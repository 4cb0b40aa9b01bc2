"""The pool of workers, and the one way to run a program."""
