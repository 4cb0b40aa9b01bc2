"""The kinds of report. Their modules are imported late, since each would cost `judge run` 2 ms or more."""

from importlib import import_module
from typing import NamedTuple

from judge.model.results import BatchResult


class Writer(NamedTuple):
    """A kind of report. To add one, write its function from a BatchResult to bytes, and list it below."""

    purpose: str
    function: str
    """It is named as text, so that it is imported only when its report is asked for."""
    start: bytes
    """A pattern for how its files start, in any release. Only such a file may be replaced."""
    is_for_students: bool = False
    """Only the commands that know students offer such a report."""

    def render(self, batch: BatchResult) -> bytes:
        module, function = self.function.split(".")
        data: bytes = getattr(import_module(f"judge.report.{module}"), function)(batch)
        return data


WRITERS = {
    "json": Writer(
        "the results as JSON",
        "json_results.render_json",
        rb'\{\s*"format":\s*\d+,\s*"(unmatched|results|command|problems?)":',
    ),
    "junit": Writer("JUnit XML, for CI", "junit.render_junit", rb'<\?xml[^>]*>\s*<testsuites name="judge"'),
    "csv": Writer(
        "a gradebook for a spreadsheet",
        "gradebook.render_csv",
        rb'\xef\xbb\xbf"name","total","out of","solved"',
    ),
    "html": Writer(
        "one self-contained page", "html_page.render_html", rb"\s*<!doctype html>.*\xc2\xb7 judge</title>"
    ),
    "gradescope": Writer(
        "one student's results.json for Gradescope",
        "gradescope.render_gradescope",
        rb'\{\s*"stdout_visibility":',
        is_for_students=True,
    ),
}
