"""A program as it lies on disk, before it is built."""

from pathlib import Path
from typing import NamedTuple


class Source(NamedTuple):
    path: Path
    """A source file, an executable, or a folder that is taken whole."""
    language: str | None = None
    """A name from languages.yaml; by default the ending of the file decides."""
    entry: str | None = None
    """The file to start in a folder; by default `main.*`, `__main__.py` or the only source."""
    with_neighbours: bool = True
    """Whether a file brings along the sources that it imports or includes from round it."""
    includes: tuple[Path, ...] = ()
    """Files and folders put beside the sources under their own names. They win a clash of names."""
    substitutions: tuple[tuple[str, str], ...] = ()
    """Text to replace in every source file, such as an ICPC package's `{{constants}}`."""
    scripts: bool = False
    """Whether a folder's own `build` and `run` scripts are used, as for ICPC validators."""
    files: tuple[tuple[str, Path], ...] = ()
    """All that its author handed in, by name, with `entry` among them. It takes those that it needs."""
    flags: tuple[str, ...] = ()
    """These come after the language's own flags."""
    include_paths: tuple[Path, ...] = ()
    """Folders in which to look for what it includes or imports, as with `-I`."""
    generated: tuple[tuple[Path, bytes], ...] = ()
    """Headers that count as lying at these paths, whatever is on the disk."""
