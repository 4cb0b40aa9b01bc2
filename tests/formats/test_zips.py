import random
import re
import stat
import struct
import tarfile
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import pytest
from harness import ADD, SUM_CASES

from judge.files import archive
from judge.files.archive import unpack
from judge.model.errors import JudgeError

ICPC = {"problem.yaml": "name: Sum", ".timelimit": "1", "data/secret/1.in": "1 2", "data/secret/1.ans": "3"}


def make_zip(path, files, links=(), method=ZIP_DEFLATED):
    with ZipFile(path, "w", method) as made:
        for name, target in links:
            entry = ZipInfo(name)
            entry.external_attr = stat.S_IFLNK << 16
            made.writestr(entry, target)
        for name, content in files.items():
            made.writestr(name, content)
    return path


def patch_header(path, offset, form, value):
    """A field of the first entry in the zip's index."""
    data = bytearray(path.read_bytes())
    struct.pack_into(form, data, data.index(b"PK\x01\x02") + offset, value)
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("files", "prefix", "name"),
    [
        (SUM_CASES, "", "sum"),
        (SUM_CASES, "inner/", "inner"),
        (SUM_CASES, "cases\\", "sum"),
        (SUM_CASES | {"config.yaml": "time: 1s"}, "data/", "sum"),
        (SUM_CASES | {"problem.yaml": "title: Sum"}, "./a/b/", "b"),
        (ICPC, "", "sum"),
        (ICPC, "inner/", "inner"),
    ],
)
def test_a_zipped_problem_and_its_name(cli, files, prefix, name):
    clutter = {"__MACOSX/._1.in": "x", ".DS_Store": "x"}
    make_zip(cli.folder / "sum.zip", {prefix + file: text for file, text in files.items()} | clutter)
    cli.write({"my.py": ADD})
    result = cli.result("sum.zip", "my.py")
    assert (result["problem"], result["verdict"]) == (name, "AC")


@pytest.mark.parametrize("line", ["reference: {}", "include: [{}]", "statement: {}", "solutions: {{{}: AC}}"])
def test_a_zipped_spec_of_ours_cannot_name_a_file_outside(cli, line):
    cli.write({"my.py": ADD})
    make_zip(cli.folder / "p.zip", SUM_CASES | {"problem.yaml": line.format(cli.folder / "my.py")})
    assert "outside the zip" in cli("show", "p.zip", status=2).stderr


def test_errors_name_the_zip(cli):
    make_zip(cli.folder / "p.zip", SUM_CASES | {"problem.yaml": "titel: x"})
    assert "p.zip/problem.yaml:1: unknown key" in cli("show", "p.zip", status=2).stderr
    make_zip(cli.folder / "p.zip", {f"{top}/{name}": text for top in "ab" for name, text in ICPC.items()})
    assert "several problems" in cli("show", "p.zip", status=2).stderr


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_names_without_the_utf8_flag(tmp_path, encoding):
    written = "乗法/1.in".encode(encoding)  # In GBK the first character ends in a backslash.
    path = make_zip(tmp_path / "a.zip", {"x" * len(written): "text"})
    path.write_bytes(path.read_bytes().replace(b"x" * len(written), written))
    assert (unpack(path) / "乗法" / "1.in").read_text() == "text"


def test_links_inside_are_kept(tmp_path):
    folder = unpack(make_zip(tmp_path / "a.zip", {"a/1.in": "text"}, [("b/1.in", "../a/1.in")]))
    assert (folder / "b" / "1.in").read_text() == "text"


def test_nothing_leaves_the_folder(tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    for files, links, words in [
        ({"../x": ""}, [], "leaves"),
        ({"a\\..\\..\\x": ""}, [], "leaves"),
        ({f"{outside}/x": ""}, [], "leaves"),
        ({}, [("link", str(outside))], "leaves"),
        ({}, [("here", "."), ("up", "here/..")], "leaves"),
        ({"link/x": ""}, [("link", str(outside))], "clashes"),
        ({"a": "", "a/b": ""}, [], "clashes"),
    ]:
        with pytest.raises(JudgeError, match=words):
            unpack(make_zip(tmp_path / "a.zip", files, links))
    assert not list(outside.iterdir())


@pytest.mark.parametrize(
    ("offset", "form", "value", "words"),
    [(8, "<H", 1, "encrypted"), (24, "<I", 2**32 - 2, "more than 4 GiB"), (24, "<I", 10, "damaged")],
)
def test_headers_that_are_refused_or_lie(tmp_path, offset, form, value, words):
    path = make_zip(tmp_path / "a.zip", {"a": "0" * 10**6, "b": "0" * 100})
    patch_header(path, offset, form, value)
    with pytest.raises(JudgeError, match=words):
        unpack(path)


def test_other_limits(tmp_path, monkeypatch):
    with pytest.raises(JudgeError, match="Deflate"):
        unpack(make_zip(tmp_path / "a.zip", {"a": "x"}, method=ZIP_BZIP2))
    with pytest.raises(JudgeError, match="40 folders"):
        unpack(make_zip(tmp_path / "a.zip", {"a/" * 41 + "a": "x"}))
    monkeypatch.setattr(archive, "MOST_ENTRIES", 3)
    with pytest.raises(JudgeError, match="more than 3 entries"):
        unpack(make_zip(tmp_path / "a.zip", SUM_CASES))


def test_a_damaged_zip_unpacks_or_is_refused_in_words(tmp_path):
    rng, path = random.Random(1), tmp_path / "a.zip"
    whole = make_zip(path, ICPC).read_bytes()
    refused = 0
    for _ in range(400):
        data = bytearray(whole[: rng.choice([len(whole), len(whole), rng.randrange(1, len(whole))])])
        for _ in range(rng.randrange(4)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        path.write_bytes(data)
        try:
            assert {file.read_text() for file in unpack(path).rglob("*") if file.is_file()} <= {
                *ICPC.values()
            }
        except JudgeError:
            refused += 1
    assert 100 < refused < 400


@pytest.mark.parametrize("ending", ["tar.gz", "tar.xz", "TAR.BZ2", "tar (1).xz", "txz", "tbz2"])
def test_a_compressed_tar_is_unpacked_within_bounds(tmp_path, ending):
    (tmp_path / "a").write_bytes(bytes(50_000))
    path = tmp_path / f"hw.{ending}"
    with tarfile.open(path, "w:" + re.search("gz|xz|bz2", ending.lower())[0]) as made:
        made.add(tmp_path / "a", ending)
    with pytest.raises(JudgeError, match="unpacks to more than"):
        unpack(path, 20_000)
    assert (unpack(path) / ending).stat().st_size == 50_000
    whole = path.read_bytes()
    for damaged in (whole[:40], whole[:20] + bytes(20) + whole[40:]):
        path.write_bytes(damaged)
        with pytest.raises(JudgeError, match="is damaged"):
            unpack(path)


def test_run_and_try_take_a_path_through_archives(cli):
    inner = make_zip(cli.folder / "inner", {"main.py": "import helper", "helper.py": ADD})
    make_zip(cli.folder / "all.zip", {"s01/sum.zip": inner.read_bytes(), "s02/sum.rar": "x"})
    cli.write(SUM_CASES, "problems/sum")
    # The cache may lie in a repository, whose other folders are searched for imports.
    cli.write({"judge.yaml": ""})
    path, env = "all.zip/s01/sum.zip/main.py", {"JUDGE_CACHE_DIR": str(cli.folder / ".cache")}
    result = cli.result("sum", path, env=env)
    assert (result["solution"], result["verdict"]) == (path, "AC")
    assert "2/2 passed" in cli("run", path).stdout
    assert cli.verdict("sum", "all.zip/s01/sum.zip") == "AC"
    assert "42" in cli("try", path, stdin="40 2").stdout
    assert "all.zip/s03/a.py: no such" in cli("run", "sum", "all.zip/s03/a.py", status=2).stderr
    assert "all.zip/s02/sum.rar is a .rar" in cli("run", "sum", "all.zip/s02/sum.rar", status=2).stderr
