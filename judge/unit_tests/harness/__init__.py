"""These programs run in the sandbox, where they have nothing else of the judge but `python_loader`."""

PYTEST_OPTIONS = ["-qqs", "-c/dev/null", "--rootdir=.", "--confcutdir=.", "-pno:cacheprovider"]
# These plugins only warn, and would be watching while the interpreter forks.
PYTEST_OPTIONS += ["-pno:faulthandler", "-pno:threadexception", "-pno:unraisableexception"]
