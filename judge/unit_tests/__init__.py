"""A course's own unit tests. `listing` makes a case of each, and `running` runs one in a process of its own.

Both start a program of `harness/` in the sandbox. It reads a random word before the solution's code is
loaded, and writes that word in its report only if the test passes. So no output or exit status is a pass.
"""
