from judge.report.table import Column, table
from judge.report.text import command_line, plain


def test_a_table_escapes_fits_and_leaves_out_empty_columns():
    columns = [Column("case", cut_at="start"), Column("note"), Column("time", right=True)]
    rows = [["a long way down/长1", "", "5 ms"], ["\x1b[2J", "", ("120 ms", "red")]]
    assert plain(table(columns, rows, 20)).splitlines() == [
        "  case          time",
        "  … down/长1    5 ms",
        "  \\x1b[2J     120 ms",
    ]


def test_a_command_line_keeps_paths_and_values_from_becoming_options():
    options = {"--case": "-1", "--seed": 0, "--against": None, "--save": False, "--no-sandbox": True}
    assert (
        command_line("run", ["-p", "a b.py"], options)
        == "judge run ./-p 'a b.py' --case=-1 --seed 0 --no-sandbox"
    )
