"""`judge.Judge`: the functions of the API, on workers that last."""

from functools import partial, update_wrapper
from typing import TYPE_CHECKING, Any, Self, Unpack

import judge
from judge.api.arguments import Settings, keyword_names
from judge.running.pool import LENT, Runners
from judge.sandbox.machine import usable_cores


class Judge:
    """Each function of the API is a method. It takes those `settings` that it knows as its defaults."""

    if TYPE_CHECKING:  # This gives editors and type checkers the signatures that `__getattr__` hides.
        add = staticmethod(judge.add)
        doctor = staticmethod(judge.doctor)
        export = staticmethod(judge.export)
        generate = staticmethod(judge.generate)
        grade = staticmethod(judge.grade)
        harden = staticmethod(judge.harden)
        list_problems = staticmethod(judge.list_problems)
        listen = staticmethod(judge.listen)
        merge = staticmethod(judge.merge)
        new = staticmethod(judge.new)
        render = staticmethod(judge.render)
        run = staticmethod(judge.run)
        show = staticmethod(judge.show)
        stress = staticmethod(judge.stress)
        time = staticmethod(judge.time)
        try_input = staticmethod(judge.try_input)
        verify = staticmethod(judge.verify)
        write_feedback = staticmethod(judge.write_feedback)

    def __init__(self, **settings: Unpack[Settings]) -> None:
        if unknown := settings.keys() - Settings.__annotations__:
            raise TypeError(f"Judge() got an unexpected keyword argument '{min(unknown)}'")
        self._settings = settings
        self._runners = Runners(max(1, settings.get("jobs") or usable_cores()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the idle workers. Those of a call in another thread end with that call."""
        self._runners.close()

    def __getattr__(self, name: str) -> Any:
        if name not in judge.__all__ or not name.islower():
            raise AttributeError(f"'Judge' object has no attribute '{name}'")
        function = getattr(judge, name)
        return update_wrapper(partial(self._call, function), function)

    def _call(self, function: Any, /, *args: object, **keywords: object) -> Any:
        known = keyword_names(function)
        shared = {name: value for name, value in self._settings.items() if name in known}
        token = LENT.set(self._runners)
        try:
            return function(*args, **shared | keywords)
        finally:
            LENT.reset(token)
