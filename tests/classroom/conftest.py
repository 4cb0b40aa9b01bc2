import csv
import io
import json
import tarfile
import zipfile

import pytest


class Course:
    """A teacher's folder, with two problems that each ask for a + b."""

    def __init__(self, cli):
        self.cli = cli
        for problem in ("hw1", "hw2"):
            cli.write({"1.in": "1 2\n", "1.out": "3\n"}, f"problems/{problem}")

    @staticmethod
    def zipped(files):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return data.getvalue()

    @staticmethod
    def tarred(files):
        data = io.BytesIO()
        with tarfile.open(fileobj=data, mode="w:gz") as archive:
            for name, text in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(text.encode())
                archive.addfile(member, io.BytesIO(text.encode()))
        return data.getvalue()

    def export(self, name, files):
        self.cli.write({name: self.zipped(files)})

    def rows(self, *args, command="grade", status=None):
        """The gradebook's rows by name. No name may be there twice."""
        done = self.cli(command, *args, "--csv", "-", status=status)
        rows = list(csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff"))))
        assert rows, done.stderr
        assert len({row["name"] for row in rows}) == len(rows)
        return {row["name"]: row for row in rows}

    def totals(self, *args, **settings):
        return {name: row["total"] for name, row in self.rows(*args, **settings).items()}

    def json(self, *args, status=None):
        return json.loads(self.cli("grade", *args, "--json", "-", status=status).stdout)

    def sheet(self, name, encoding="utf-8-sig", delimiter=","):
        with (self.cli.folder / name).open(encoding=encoding, newline="") as file:
            return list(csv.reader(file, delimiter=delimiter))


@pytest.fixture
def course(cli):
    return Course(cli)
