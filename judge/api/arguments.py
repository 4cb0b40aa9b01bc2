"""Reading the arguments that several functions of the API take."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict, TypeVar

from judge.files.cache import cache_folder
from judge.model.errors import JudgeError
from judge.model.progress import Progress
from judge.running.pool import Pool, open_pool
from judge.toolchain.settings import find_settings_file, read_settings

PathName = str | os.PathLike[str]
PathNames = PathName | Iterable[PathName]
T = TypeVar("T")


class Settings(TypedDict, total=False):
    """The keywords of every function that builds and runs solutions. `working` has their defaults."""

    include: PathName | Iterable[PathName]
    flags: str | Iterable[str]
    jobs: int | None
    sandbox: bool
    progress: Progress | None


@contextmanager
def working(
    graded: Sequence[Path] = (),
    config: PathName | None = None,
    /,
    include: PathName | Iterable[PathName] = (),
    flags: str | Iterable[str] = (),
    jobs: int | None = None,
    sandbox: bool = True,
    progress: Progress | None = None,
) -> Iterator[tuple[Pool, Progress]]:
    with open_pool(jobs, sandbox, graded) as pool:
        apply_settings(pool, include, flags, graded, config)
        yield pool, progress or Progress()


def keyword_names(function: Callable[..., object]) -> list[str]:
    shared = Settings.__annotations__ if "settings" in function.__annotations__ else ()
    return [*(function.__kwdefaults__ or ()), *shared]


def listed(names: PathName | Iterable[PathName]) -> list[str]:
    """Takes one name, or any number of them."""
    if isinstance(names, str | os.PathLike):
        return [os.fspath(names)]
    return [os.fspath(name) for name in names]


def paths_of(*names: PathNames) -> list[Path]:
    return [Path(name) for each in names for name in listed(each)]


def parsed(parser: Callable[[str], T], value: object) -> T | None:
    if value is None:
        return None
    try:
        return parser(str(value))
    except ValueError as error:
        raise JudgeError(str(error)) from None


def apply_settings(
    pool: Pool,
    include: PathName | Iterable[PathName] = (),
    flags: str | Iterable[str] = (),
    graded: Sequence[Path] = (),
    config: PathName | None = None,
) -> None:
    """Has the pool build solutions with judge.yaml, `-I` and `--flags`. Name the paths that are `graded`."""
    file = Path(config) if config else find_settings_file(graded)
    settings = read_settings(file, listed(include), listed(flags), pool.builder.languages)
    # Hand-ins that came in an archive are unpacked in the cache.
    private = frozenset(os.path.realpath(path) for path in (*graded, cache_folder()))
    pool.builder.settings = settings._replace(private=private)
