"""What the pages share: the templates in web/, and a policy that admits only their own style and script."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from judge.model.marks import format_score
from judge.model.results import MEANINGS
from judge.report.solution import group_rows
from judge.report.text import escape_controls, printable


def load_template(name: str, *filters: Callable[..., object], scripts: Sequence[str] = ()) -> Template:
    """Loads NAME.html, which gets NAME.css and the scripts as text to include."""
    environment = Environment(
        loader=FunctionLoader(_read),
        autoescape=True,
        finalize=_one_safe_line,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"score": format_score, "printable": lambda text: escape(printable(text))}
    environment.filters |= {function.__name__: function for function in (group_rows, *filters)}
    style, script = _read("base.css") + _read(f"{name}.css"), "\n".join(map(_read, scripts))
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    if script:
        policy += f"; script-src {_hash(script)}"
    environment.globals |= {"policy": policy, "style": style, "script": script, "meanings": MEANINGS}
    return environment.get_template(f"{name}.html")


def _one_safe_line(value: object) -> object:
    """Every value of a template passes here. The filter `printable` lets a text keep its lines."""
    return escape_controls(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _read(name: str) -> str:
    return files(__package__).joinpath("web", name).read_text("utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
