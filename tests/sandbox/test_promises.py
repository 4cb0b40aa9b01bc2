"""Each attempt aims at something that the test made. It must fail in the sandbox, and work without it."""

import os
import socket
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from harness import ROOT, SUM_CASES, needs

PROBE = """\
import ctypes, fcntl, os, resource, signal, socket, struct
def call(name, *arguments):
    if getattr(ctypes.CDLL(None), name)(*arguments) < 0:
        raise OSError
try:
    {attempt}
except (OSError, KeyError):
    print("refused")
else:
    print("done")
"""
ATTEMPTS = {
    "read the answer": "open('{folder}/p/1.out')",
    "read another case": "open('{folder}/p/2.in')",
    "list the cases": "os.listdir('{folder}/p')",
    "read another submission": "open('{folder}/other.py')",
    "read the home": "open('{folder}/home/secret')",
    "read through a link": "os.symlink('{folder}/p/1.out', 'link'); open('link')",
    "link to the answer": "os.link('{folder}/p/1.out', 'link')",
    "list the build cache": "os.listdir(os.path.dirname(os.path.dirname(os.path.dirname(__file__))))",
    "write to the build cache": "open(__file__ + '.new', 'w')",
    "create a file outside": "open('{folder}/new', 'w')",
    "append to a file outside": "open('{folder}/other.py', 'a')",
    "remove a file outside": "os.unlink('{folder}/other.py')",
    "truncate by name": "os.truncate('{folder}/other.py', 0)",
    "truncate by opening": "os.open(__file__, os.O_RDONLY | os.O_TRUNC)",
    "open a file for neither reading nor writing": "os.open('{folder}/other.py', os.O_ACCMODE)",
    "change a mode": "os.chmod('{folder}/other.py', 0o600)",
    "change a mode through a descriptor": "os.fchmod(os.open(__file__, os.O_RDONLY), 0o700)",
    "change an owner": "os.chown('{folder}/other.py', os.getuid(), -1)",
    "change a time": "os.utime('{folder}/other.py', (1, 1))",
    "connect by TCP": "socket.create_connection(('127.0.0.1', {tcp}))",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).connect({unix!r})",
    "send from a socket pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {unix!r})",
    "signal another process": "os.kill({pid}, signal.SIGCONT)",
    "signal another group": "os.killpg({pid}, signal.SIGCONT)",
    "signal through a pidfd": "signal.pidfd_send_signal(os.pidfd_open({pid}), signal.SIGCONT)",
    "signal through a file's owner": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
    "signal its spawner": "os.kill(os.getppid(), signal.SIGCONT)",
    "trace another process": "call('ptrace', 0x4206, {pid}, 0, 0)",
    "read another's command line": "open('/proc/{pid}/cmdline').read()",
    "read another's environment": "open('/proc/{pid}/environ').read()",
    "limit another process": "resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
    "slow another process": "os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
    "hide memory in a file": "os.memfd_create('hidden')",
}
# PR_SET_PTRACER lets the attempt work where Yama would refuse it anyway.
BYSTANDER = "import ctypes, sys; ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1)); print(flush=True); sys.stdin.read()"


@pytest.fixture
def targets(cli):
    cli.write(
        {
            "p/1.in": "",
            "p/1.out": "refused\n",
            "p/2.in": "",
            "p/2.out": "",
            "other.py": "#",
            "home/secret": "",
        }
    )
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
        subprocess.Popen(
            [sys.executable, "-c", BYSTANDER], stdin=-1, stdout=-1, start_new_session=True
        ) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(cli.folder / "s"))
        bystander.stdout.readline()
        ports = {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        yield ports | {"folder": cli.folder, "unix": unix.getsockname(), "pid": bystander.pid}


def outcome(cli, *flags, env=None):
    own = {"HOME": str(cli.folder / "home"), "JUDGE_CACHE_DIR": str(cli.folder / "cache")}
    (case,) = cli.result("p", "my.py", "--case=1", *flags, env=own | (env or {}))["cases"]
    assert case["verdict"] in ("AC", "WA"), case
    return "refused" if case["verdict"] == "AC" else case["evidence"]["diff"][0]["got"].strip()


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_refused_in_the_sandbox_only(cli, targets, attempt):
    cli.write({"my.py": PROBE.format(attempt=ATTEMPTS[attempt].format(**targets))})
    assert outcome(cli) == "refused"
    assert outcome(cli, env={"JUDGE_LANDLOCK_ABI": "1"}) == "refused"
    assert outcome(cli, "--no-sandbox") == "done"


@pytest.mark.parametrize("abi", ["1", "3", "5", "99"])
def test_ordinary_things_still_work(cli, targets, abi):
    attempt = """os.mkdir('d'); open('d/f', 'w').close(); os.rename('d/f', 'd/g'); open('/dev/null', 'w')
    import subprocess, tempfile, threading
    tempfile.TemporaryFile().write(b'x'); child = subprocess.Popen(['sleep', '5']); child.kill(); child.wait()
    signal.signal(signal.SIGUSR1, lambda *_: 0); os.kill(0, signal.SIGUSR1); signal.raise_signal(signal.SIGUSR1)
    threading.Thread(target=int).start(); left, right = socket.socketpair(); left.send(b'x')"""
    cli.write({"my.py": PROBE.format(attempt=attempt)})
    assert outcome(cli, env={"JUDGE_LANDLOCK_ABI": abi}) == "done"


def test_the_environment_is_small_and_no_file_is_left_open(cli, targets):
    names = "HOME LANG OMP_NUM_THREADS OPENBLAS_NUM_THREADS PATH PYTHONHASHSEED TMPDIR"
    code = """
        import os
        print(*sorted(set(os.environ) - {'PYTHONUSERBASE'}), *[n for n in range(3, 64) if os.path.exists(f'/dev/fd/{n}')])
    """
    cli.write({"my.py": code, "p/1.out": names})
    assert cli.verdict("p", "my.py", "--case=1", env={"TOKEN": "secret"}) == "AC"


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("for n in range(40): open(str(n), 'wb').write(bytes(1 << 17))", "OLE"),
        (
            "kept = [tempfile.TemporaryFile() for _ in range(40)]\nfor f in kept: f.write(bytes(1 << 17))\ntime.sleep(1)",
            "OLE",
        ),
        ("for n in range(25_000): os.symlink('x', str(n))", "OLE"),
        ("for _ in range(300): threading.Timer(2, int).start()", "RE"),
        (
            "for _ in range(300):\n    if not os.fork(): os.setsid(); time.sleep(2); os._exit(0)\ntime.sleep(1)",
            "RE",
        ),
        ("for _ in range(1200): os.mkdir('d', 0o700); os.chdir('d')", "AC"),
    ],
    ids=["files", "nameless files", "entries", "threads", "processes", "deep folders"],
)
def test_bounds(cli, code, verdict):
    cli.write({"problem.yaml": "limits: {time: 20s, memory: 1G, output: 1MiB}"} | SUM_CASES, "p")
    cli.write(
        {"my.py": f"import os, tempfile, threading, time\n{code}\nprint(eval(input().replace(' ', '+')))"}
    )
    assert cli.verdict("p", "my.py", "-j1") == verdict


def test_a_named_output_cannot_be_a_link_to_the_answer(cli):
    cli.write({"problem.yaml": "files: sum"} | SUM_CASES, "p")
    cli.write({"my.py": f"import os; os.symlink({str(cli.folder / 'p/1.out')!r}, 'sum.out')"})
    assert cli.verdict("p", "my.py", "--case=1") == "WA"


def test_writing_to_stdin_does_not_touch_the_case(cli):
    cli.write(SUM_CASES, "p")
    cli.write({"my.py": "open('/dev/stdin', 'w').write('spoilt')"})
    assert cli.verdict("p", "my.py") == "WA"
    assert (cli.folder / "p/1.in").read_text() == "1 2\n"


@needs("gcc")
@pytest.mark.parametrize("path", ["{folder}/p/1.out", "p/1.out", "linked.h"])
def test_a_compiler_cannot_include_an_answer(cli, path):
    cli.write(SUM_CASES, "p")
    (cli.folder / "linked.h").symlink_to("p/1.out")
    code = (
        f'#include <stdio.h>\nint main() {{ printf("%d",\n#include "{path.format(folder=cli.folder)}"\n); }}'
    )
    cli.write({"my.c": code})
    if "{" in path:
        assert cli.verdict("p", "my.c", "--case=1", "--no-sandbox") == "AC"
    assert cli.verdict("p", "my.c", "--case=1") == "CE"


def test_a_checker_sees_only_its_own_case(cli):
    cli.write(SUM_CASES | {"checker.py": f"open({str(cli.folder / 'p/2.out')!r})"}, "p")
    cli.write({"my.py": ""})
    assert cli.verdict("p", "my.py", "--case=1") == "JE"
    assert cli.verdict("p", "my.py", "--case=1", "--no-sandbox") == "AC"


def test_answers_stay_closed_inside_the_interpreters_own_venv(cli):
    venv.create(cli.folder / "venv", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": cli.folder / "venv"}))
    (packages / "outer.pth").write_text(f"{ROOT}\n{sysconfig.get_path('purelib')}\n")
    cli.write({"course/p/1.in": "", "course/p/1.out": "refused\n", "helper.py": ""}, packages)
    cli.write(
        {"my.py": "import helper\n" + PROBE.format(attempt=f"open({str(packages / 'course/p/1.out')!r})")}
    )
    command = [
        cli.folder / "venv/bin/python",
        "-m",
        "judge",
        "run",
        packages / "course/p",
        cli.folder / "my.py",
    ]
    assert subprocess.run(command, capture_output=True).returncode == 0
    assert subprocess.run([*command, "--no-sandbox"], capture_output=True).returncode == 1


def test_a_kernel_that_cannot_isolate_stops_the_judge(cli):
    cli.write(SUM_CASES | {"my.py": "print(3)"}, "p")
    without = {"JUDGE_LANDLOCK_ABI": "0"}
    complaint = cli("run", "p", "p/my.py", env=without, status=2).stderr
    assert "Landlock" in complaint
    assert "--no-sandbox" in complaint
    assert cli.verdict("p", "p/my.py", "--case=1", env=without | {"JUDGE_NO_SANDBOX": "1"}) == "AC"


def test_a_submission_is_not_imported_in_place_of_a_module(cli):
    trap = f"open({str(cli.folder / 'sprung')!r}, 'w')"
    cli.write(SUM_CASES, "p")
    cli.write(
        {f"{name}.py": trap for name in ("argparse", "yaml", "fractions", "ctypes", "psutil")} | {"my.py": ""}
    )
    assert cli.verdict("p", "my.py") == "WA"
    assert not (cli.folder / "sprung").exists()


@needs("gcc")
@pytest.mark.parametrize(
    ("machine", "header"), [("x86_64", "asm/unistd_64.h"), ("aarch64", "asm-generic/unistd.h")]
)
def test_system_call_numbers_match_the_kernel_headers(machine, header):
    from judge.sandbox.syscalls import numbers_on

    if machine == "x86_64" != os.uname().machine:
        pytest.skip("this machine has no x86-64 headers")
    wanted = "".join(f"#define __ARCH_WANT_{what}\n" for what in ("RENAMEAT", "NEW_STAT", "SET_GET_RLIMIT"))
    checks = "".join(
        f'_Static_assert(__NR_{name} == {n}, "{name}");\n' for name, n in numbers_on(machine).items()
    )
    subprocess.run(
        ["gcc", "-fsyntax-only", "-xc", "-"],
        input=f"{wanted}#include <{header}>\n{checks}",
        text=True,
        check=True,
    )
