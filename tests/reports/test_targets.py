"""A report replaces nothing but an earlier report."""

import pytest
from harness import ADD, SUM_CASES

OTHERS = {
    "p/problem.yaml": "limits: {time: 1s}\n",
    "p/statement.html": "<!doctype html><title>Sum</title>",
    "hand-in": b"\x7fELF\0\1",
    "baseline.json": '{\n "format": 1,\n "cases": {},\n "solutions": {}\n}\n',
    "marks.csv": b"\xef\xbb\xbfname,total,out of,solved\r\n",
    "pytest.xml": '<?xml version="1.0"?><testsuites name="pytest tests"/>',
}


@pytest.fixture(autouse=True)
def files(cli):
    cli.write(SUM_CASES, "p")
    cli.write(OTHERS | {"my.py": ADD})


@pytest.mark.parametrize("name", OTHERS)
def test_any_other_file_is_refused(cli, name):
    before = (cli.folder / name).read_bytes()
    assert f"would overwrite {name}" in cli("run", "p", "my.py", "--json", name, status=2).stderr
    assert (cli.folder / name).read_bytes() == before


@pytest.mark.slow
def test_an_earlier_report_of_any_kind_or_an_empty_file_is_replaced(cli):
    cli.write({"a": ""})
    cli("show", "p", "--json=b")
    cli("run", "p", "my.py", "--json=a", "--html=b", "--csv=c", "--junit=d")
    cli("run", "p", "my.py", "--json=b", "--html=c", "--csv=d", "--junit=a")
    assert (cli.folder / "a").read_text().startswith("<?xml")
