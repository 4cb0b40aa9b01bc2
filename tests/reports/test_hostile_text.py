"""Whatever users name or print stays text."""

import csv
import io
import os
import re
from collections import Counter
from html.parser import HTMLParser
from unittest import mock
from xml.etree import ElementTree

import pytest
from harness import SUM_CASES
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from judge.model.cause import Cause
from judge.model.marks import Mark
from judge.model.students import Attempt, Student
from judge.report.batch import batch_report
from judge.report.feedback import FeedbackFiles
from judge.report.github import render_annotations, render_step_summary
from judge.report.gradebook import render_csv
from judge.report.gradescope import render_gradescope
from judge.report.html_page import render_html
from judge.report.junit import render_junit
from judge.report.screen import Screen
from judge.report.text import escape_controls, plain

PIECES = [
    *"\0\t\n\r\x1b\x7f\x85\u2028\u202e\ufffe\udcff\"'`|\\&<>%,;:=+-@#*_[]() aé长",
    *["]]>", "<!--", "</script>", "<b>", "&amp;", "=cmd|", "::error::", "##[error]", "%0A", "```", "{{ 1 }}"],
    *["\\|", "[a](b)", "</details>", "w" * 70 + " ", "w" * 96 + " "],
]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
LOG_COMMAND = re.compile(r"^\s*::|##\w*\[", re.M)


def tags(markup):
    found = Counter()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.update([(tag, *(name for name, _ in attributes))])
    parser.feed(markup)
    return found


@quick
@given(text=texts)
@example(text="w" * 96 + " ::error::x")
def test_junit(batches, text):
    document = render_junit(batches.filled_with(text))
    tests = list(ElementTree.fromstring(document).iter("testcase"))
    assert [[child.tag for child in test] for test in tests] == [["failure"], ["failure"], ["error"]]
    assert tests[0].get("name") == tests[0].get("file") == escape_controls(text)
    assert not LOG_COMMAND.search(document.decode())


@quick
@given(text=texts)
def test_gradebook(batches, text):
    sheet = render_csv(batches.filled_with(text)).decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(sheet, newline=""), quoting=csv.QUOTE_NONNUMERIC))
    assert [len(row) for row in rows] == [10, 10, 10]
    assert rows[1][0] in (escape_controls(text), "'" + escape_controls(text))
    assert rows[1][1:] == [0, 100, 0, 0, "WA", rows[1][0], "", "", "The score is 0 of 100."]
    for field in (field for row in rows for field in row if isinstance(field, str)):
        assert field.isprintable() and not field.lstrip().startswith(tuple("=+-@"))


@quick
@given(text=texts)
def test_annotations(batches, text):
    lines = render_annotations(batches.filled_with(text)).splitlines()
    parsed = [re.fullmatch(r"::(\w+) file=([^,:]*),title=[^,:]*::.*", line) for line in lines]
    assert [match[1] for match in parsed] == ["error", "error", "error", "notice"]
    assert re.sub("%(..)", lambda code: chr(int(code[1], 16)), parsed[0][2]) == escape_controls(text)
    assert all(map(str.isprintable, lines))


@quick
@given(text=texts)
def test_step_summary(batches, text):
    def structure(text):
        markup = MarkdownIt().enable("table").render(render_step_summary(batches.filled_with(text)).decode())
        return tags(markup), re.sub(r"(?s)<code>.*?</code>", "", markup.partition("<table>")[2])

    found, tables = structure(text)
    usual, usual_tables = structure("one\ntwo")
    assert set(found) <= set(usual) and found["li",] == usual["li",]
    assert tables == usual_tables


@pytest.mark.slow
@settings(quick, max_examples=25)
@given(text=texts)
@example(text="".join(PIECES))
def test_page(batches, text):
    page = render_html(batches.filled_with(text)).decode()
    assert tags(page) == tags(render_html(batches.filled_with("plain")).decode())
    assert not LOG_COMMAND.search(page)


def test_what_is_about_students(batches, tmp_path):
    def pages(text):
        batch = batches.filled_with(text)
        result = batch.results[0]
        result = result._replace(
            cases=(result.cases[0]._replace(sample=True), result.cases[0]),
            cause=Cause("index", text, text, 1, text, text),
            **dict.fromkeys(("files", "warnings", "not_run"), (text,)),
        )
        marks = (Mark(text, None, None, text, "doubt", late=True, reason=text, advice=text),)
        student = Student(text, attempts=(Attempt(text),), unused=(text + "4",), marks=marks, reason=text)
        student = student._replace(advice=text, feedback_name="s.html")
        results = (result, result._replace(author="", solution="other"))
        batch = batch._replace(results=results, students=(student,), not_on_roster=(text,))
        FeedbackFiles(tmp_path).write(batch)
        alone = render_gradescope(batch._replace(results=(result,)))
        assert not LOG_COMMAND.search((alone + render_html(batch)).decode())
        markup = (tmp_path / "s.html").read_text() + render_html(batch).decode()
        return {tag: count for tag, count in tags(markup).items() if "data-sign" not in tag}

    assert pages("".join(PIECES)) == pages("plain")


@quick
@given(text=texts)
@example(text="w" * 52 + " " + "w" * 74 + " ::error::x")
def test_terminal(batches, text):
    report = plain(batch_report(batches.filled_with(text), 80))
    assert report.replace("\n", "").isprintable()
    assert not LOG_COMMAND.search(report)


@quick
@given(pieces=st.lists(texts | st.sampled_from([":", "#", "["]), max_size=4), colour=st.booleans())
@example(pieces=[" :", ":error::x"], colour=True)
def test_the_screen_escapes_whatever_it_is_given(pieces, colour):
    stream = io.StringIO()
    with mock.patch.dict(os.environ, FORCE_COLOR="1" if colour else ""):
        Screen(stream).print([[(piece, "bold") for piece in pieces]])
    shown = re.sub(r"\x1b\[[01]m", "", stream.getvalue())
    assert shown.rstrip() == escape_controls("".join(pieces)).rstrip()


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="other systems refuse such file names")
def test_through_the_real_command(cli):
    author = os.fsdecode(b"=a|b,\xff\n::error::<b>")
    cli.write(SUM_CASES, "problems/add")
    prints = r"import os; [os.write(out, b'\n::error::]]>\0\xff\x1b[2J\n') for out in (1, 2)]"
    cli.write({f"class/{author}/add.py": prints, "class/other/add.py": "print(3)"})
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(cli.folder / "out.md")}
    log = cli(
        "grade", "class", "--csv=out.csv", "--junit=out.xml", "--html=out.html", status=1, env=env
    ).stdout
    shown = r"=a|b,\udcff\n::error::<b>"
    assert len(LOG_COMMAND.findall(log)) == 2 and "\x1b" not in log
    assert f'"\'{shown}",0,' in (cli.folder / "out.csv").read_text()
    assert r"]]>\x00" in ElementTree.parse(cli.folder / "out.xml").find(".//failure").text
    assert shown.replace("|", r"\|") in (cli.folder / "out.md").read_text()
    assert "::error::&lt;b&gt;" in (cli.folder / "out.html").read_text()
