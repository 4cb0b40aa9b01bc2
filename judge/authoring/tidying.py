"""`tidied` has moved."""

from judge.authoring.validity import tidied

__all__ = ["tidied"]
