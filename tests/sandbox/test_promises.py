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
    if (result := getattr(ctypes.CDLL(None), name)(*arguments)) < 0:
        raise OSError
    return result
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
    "change a mode through a link": "os.symlink('{folder}/other.py', 'link'); os.chmod('link', 0o600)",
    "change a mode through a linked folder": "os.symlink('{folder}', 'link'); os.chmod('link/other.py', 0o600)",
    "change the mode of the folder above": "os.chmod('..', 0o700)",
    "change a mode through /proc/self": "os.chmod(f'/proc/self/fd/{{os.open(__file__, 0)}}', 0o755)",
    "change a time from a folder's descriptor": "os.utime('other.py', dir_fd=os.open('{folder}', os.O_PATH | os.O_DIRECTORY))",
    "change a time through a descriptor": "os.utime(os.open(__file__, os.O_RDONLY))",
    "write through /dev/shm": "open('/dev/shm/../..{folder}/other.py', 'r+')",
    "connect to a Unix stream": "socket.socket(socket.AF_UNIX).connect({stream!r})",
    "connect to a Unix stream through a link": "os.symlink({stream!r}, 'link'); socket.socket(socket.AF_UNIX).connect('link')",
    "connect to an abstract socket": "socket.socket(socket.AF_UNIX).connect({abstract!r})",
    "bind an abstract socket": "socket.socket(socket.AF_UNIX).bind({abstract!r} + b'2')",
    "bind to any abstract name": "socket.socket(socket.AF_UNIX).bind('')",
    "bind outside": "socket.socket(socket.AF_UNIX).bind('{folder}/new')",
    "bind through a link": "os.symlink('{folder}', 'link'); socket.socket(socket.AF_UNIX).bind('link/new')",
    "read its spawner's figures": "open(f'/proc/{{os.getppid()}}/status')",
    "climb out of /proc/self": "open('/proc/self/../{pid}/status')",
    "climb out of its list of threads": "os.open('../../{pid}/status', 0, dir_fd=os.open('/proc/self/task', 0))",
    "read the answer through /proc/self": "open('/proc/self/root{folder}/p/1.out')",
    "read the host's mounts": "open('/proc/self/mounts')",
    "move another process": "os.sched_setaffinity({pid}, os.sched_getaffinity(0))",
    "connect by TCP": "socket.create_connection(('127.0.0.1', {tcp}))",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).connect({unix!r})",
    "send from a socket pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {unix!r})",
    "signal another process": "os.kill({pid}, signal.SIGCONT)",
    "signal another group": "os.killpg({pid}, signal.SIGCONT)",
    "signal through a pidfd": "call('syscall', 424, call('syscall', 434, {pid}, 0), signal.SIGCONT, None, 0)",
    "signal through a file's owner": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
    "signal its spawner": "os.kill(os.getppid(), signal.SIGCONT)",
    "trace another process": "call('ptrace', 0x4206, {pid}, 0, 0)",
    "read another's command line": "open('/proc/{pid}/cmdline').read()",
    "read another's environment": "open('/proc/{pid}/environ').read()",
    "limit another process": "resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
    "slow another process": "os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
    "hide memory in a file": "call('memfd_create', b'hidden', 0)",
}
TARGET_FILES = {
    "p/1.in": "",
    "p/1.out": "refused\n",
    "p/2.in": "",
    "p/2.out": "",
    "other.py": "#",
    "home/secret": "",
}
# PR_SET_PTRACER lets the attempt work where Yama would refuse it anyway.
BYSTANDER = "import ctypes, sys; ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1)); print(flush=True); sys.stdin.read()"


@pytest.fixture
def targets(cli):
    cli.write(TARGET_FILES)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
        socket.create_server(str(cli.folder / "t"), family=socket.AF_UNIX) as stream,
        socket.create_server(f"\0judge-test-{os.urandom(8).hex()}", family=socket.AF_UNIX) as abstract,
        subprocess.Popen(
            [sys.executable, "-c", BYSTANDER], stdin=-1, stdout=-1, start_new_session=True
        ) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(cli.folder / "s"))
        bystander.stdout.readline()
        ports = {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        ports |= {"stream": stream.getsockname(), "abstract": abstract.getsockname()}
        yield ports | {"folder": cli.folder, "unix": unix.getsockname(), "pid": bystander.pid}


def outcome(cli, *flags, env=None):
    own = {"HOME": str(cli.folder / "home"), "JUDGE_CACHE_DIR": str(cli.folder / "cache")}
    (case,) = cli.result("p", "my.py", "--case=1", *flags, env=own | (env or {}))["cases"]
    assert case["verdict"] in ("AC", "WA"), case
    return "refused" if case["verdict"] == "AC" else case["evidence"]["diff"][0]["got"].strip()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "abi", "expected"),
    [((), "99", "refused"), ((), "1", "refused"), (("--no-sandbox",), "99", "done")],
    ids=["sandbox", "first Landlock", "no-sandbox"],
)
def test_refused_in_the_sandbox_only(cli, targets, flags, abi, expected):
    """Each attempt is a case, and has a folder of targets to itself, since some destroy theirs."""
    for number, (name, attempt) in enumerate(ATTEMPTS.items()):
        folder = cli.write(TARGET_FILES, f"t{number}")
        code = PROBE.format(attempt=attempt.format(**targets | {"folder": folder}))
        name = name.replace("/", "_")
        cli.write({f"{name}.in": code, f"{name}.out": expected}, "all")
    cli.write({"my.py": "from spare import __file__\nexec(open(0).read())", "spare.py": "#"})
    env = {"JUDGE_LANDLOCK_ABI": abi, "JUDGE_CACHE_DIR": str(cli.folder / "cache")}
    cases = cli.result("all", "my.py", "-j1", *flags, env=env)["cases"]
    assert len(cases) == len(ATTEMPTS)
    assert [(case["name"], case["message"]) for case in cases if case["verdict"] != "AC"] == []


def test_a_link_in_shared_memory_leads_nowhere(cli, targets):
    attempt = f"os.symlink('{cli.folder}/other.py', 'link'); open('/dev/shm/link', 'r+')"
    cli.write({"my.py": PROBE.format(attempt=attempt)})
    assert outcome(cli) == "refused"


def test_the_times_of_a_link_are_not_those_of_its_target(cli, targets):
    attempt = f"os.symlink('{cli.folder}/other.py', 'link'); os.utime('link', (1, 1), follow_symlinks=False)"
    cli.write({"my.py": PROBE.format(attempt=attempt)})
    assert outcome(cli) == "done"
    assert (cli.folder / "other.py").stat().st_mtime > 1


RACE = r"""
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#include <utime.h>
/* The folder i is inside, and o is a link to one outside. A thread keeps swapping them. */
struct sockaddr_un dial = {AF_UNIX, "i/t"}, name = {AF_UNIX, "i/new"};
char file[] = "i/other.py";
void *swap(void *unused) {
    for (int n = 0;; n++) {
        *(volatile char *)file = *(volatile char *)dial.sun_path = *(volatile char *)name.sun_path = "io"[n & 1];
        if (n % 64 < 2) { symlink(n & 1 ? "i" : "o", "next"); rename("next", "moving"); }
    }
}
int main() {
    pthread_t thread;
    int inside = 0, own = socket(AF_UNIX, SOCK_STREAM, 0);
    mkdir("i", 0700); close(creat(file, 0644)); symlink("FOLDER", "o");
    bind(own, (void *)&dial, sizeof dial); listen(own, 1000);
    pthread_create(&thread, 0, swap, 0);
    for (int n = 0; n < 150; n++) {
        int s = socket(AF_UNIX, SOCK_STREAM, 0), t = socket(AF_UNIX, SOCK_STREAM, 0);
        inside += !chmod(file, 0600) + !connect(s, (void *)&dial, sizeof dial);
        chmod("moving/other.py", 0600); utime(file, &(struct utimbuf){1, 1}); utime("moving/other.py", &(struct utimbuf){1, 1});
        if (n % 5 == 0) bind(t, (void *)&name, sizeof name);
        close(s); close(t);
    }
    puts(inside ? "refused" : "the race was never run");
}
"""


@needs("gcc")
def test_no_thread_can_swap_a_path_after_it_was_checked(cli):
    cli.write(TARGET_FILES)
    before = (cli.folder / "other.py").stat()
    cli.write({"my.c": RACE.replace("FOLDER", str(cli.folder))})
    with socket.create_server(str(cli.folder / "t"), family=socket.AF_UNIX) as outside:
        assert cli.verdict("p", "my.c", "--case=1", "--time-limit=20") == "AC"
        outside.setblocking(False)
        with pytest.raises(BlockingIOError):
            outside.accept()
    after = (cli.folder / "other.py").stat()
    assert (after.st_mode, after.st_mtime) == (before.st_mode, before.st_mtime)
    assert not (cli.folder / "new").exists()


def test_no_thread_can_swap_its_own_proc_file_for_anothers(cli, targets):
    code = f"""
        import ctypes, os, threading
        libc, path, names = ctypes.CDLL(None), ctypes.create_string_buffer(64), set()
        def swap():
            while True:
                for each in (b"/proc/self/stat", b"/proc/{targets["pid"]}/stat"):
                    ctypes.memmove(path, each + bytes(1), len(each) + 1)
        threading.Thread(target=swap, daemon=True).start()
        for _ in range(2000):
            if (file := libc.open(path, 0)) >= 0:
                names.add(int(os.read(file, 99).split()[0])); os.close(file)
        print("refused" if names == {{os.getpid()}} else names)
    """
    cli.write({"my.py": code})
    assert outcome(cli, "--time-limit=20") == "refused"


def test_absurd_arguments_do_not_upset_the_launcher(cli):
    code = """
        import ctypes, socket
        libc, own = ctypes.CDLL(None), socket.socket(socket.AF_UNIX)
        open("a", "w").close()
        for pointer in (0, 1, -1, 1 << 62):
            bad = ctypes.c_void_p(pointer)
            libc.open(bad, 0), libc.chmod(bad, 0), libc.unlink(bad), libc.link(bad, bad), libc.rename(bad, bad)
            libc.utimensat(-100, b"a", bad, 0), libc.bind(own.fileno(), bad, -1), libc.connect(own.fileno(), bad, 1 << 30)
        libc.utimensat(-100, b"a", bytes([127] * 32), 0), libc.fchmod(-5, 0), libc.connect(-100, b"xxa", 3)
        libc.prctl(4, 0, 0, 0, 0)  # From here on, an ordinary user's launcher cannot read its memory.
        libc.chmod(b"a", 0o600), open("a").close()
        print(3)
    """
    cli.write(SUM_CASES | {"my.py": code}, "p")
    assert cli.verdict("p", "p/my.py", "--case=1") == "AC"


def test_the_report_says_what_was_refused(cli):
    attempts = {
        "open(OUTSIDE)": f"to read {cli.folder}/other.py",
        "open(OUTSIDE + '2', 'w')": f"to write {cli.folder}/other.py2",
        "os.chmod(OUTSIDE, 0o600)": "to change a mode or a time outside its working folder",
        "import socket; socket.socket()": "a network socket",
        "import ctypes; ctypes.CDLL(None).memfd_create(b'a', 0)": "the system call memfd_create",
        "try: open(OUTSIDE)\nexcept OSError: print('wrong')": f"to read {cli.folder}/other.py",
        "open(OUTSIDE + '2')": "",
        "open(os.fsencode(OUTSIDE) + bytes([255]), 'w')": f"to write {cli.folder}/other.py\ufffd",
        "open('/dev/stderr', 'w').write('/dev/stderr')": "",
        "for n in range(1500): os.symlink(f'./{n + 1}', str(n))\nopen(os.getcwd() + '/0', 'w')": "",
        "import getpass, json, tempfile; getpass.getuser(); tempfile.mkstemp(); 1 / 0": "",
    }
    for number, attempt in enumerate(attempts):
        cli.write({f"p/{number}.in": attempt, f"p/{number}.out": "right"})
    cli.write(
        {"other.py": "", "my.py": f"import os; OUTSIDE = '{cli.folder}/other.py'; exec(open(0).read())"}
    )
    messages = [case["message"] for case in cli.result("p", "my.py", "-j1")["cases"]]
    assert [message.partition("; the sandbox refused ")[2] for message in messages] == [*attempts.values()]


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
    names = "ASAN_OPTIONS HOME LANG OMP_NUM_THREADS OPENBLAS_NUM_THREADS PATH PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONINTMAXSTRDIGITS TMPDIR USER"
    code = """
        import os
        print(*sorted(set(os.environ) - {'PYTHONUSERBASE'}), *[n for n in range(3, 64) if os.path.exists(f'/dev/fd/{n}')])
    """
    cli.write({"my.py": code, "p/1.out": names})
    assert cli.verdict("p", "my.py", "--case=1", env={"TOKEN": "secret"}) == "AC"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("for n in range(40): open(str(n), 'wb').write(bytes(1 << 17))", "OLE"),
        (
            "kept = [tempfile.TemporaryFile() for _ in range(40)]\nfor f in kept: f.write(bytes(1 << 17))\ntime.sleep(1)",
            "OLE",
        ),
        ("for _ in range(300): threading.Timer(2, int).start()", "RE"),
        (
            "for _ in range(300):\n    if not os.fork(): os.setsid(); time.sleep(2); os._exit(0)\ntime.sleep(1)",
            "RE",
        ),
        pytest.param(
            "for _ in range(1200): os.mkdir('d', 0o700); os.chdir('d')", "AC", marks=pytest.mark.slow
        ),
    ],
    ids=["files", "nameless files", "threads", "processes", "deep folders"],
)
def test_bounds(cli, code, verdict):
    cli.write({"problem.yaml": "limits: {time: 20s, memory: 1G, output: 1MiB}"} | SUM_CASES, "p")
    cli.write(
        {"my.py": f"import os, tempfile, threading, time\n{code}\nprint(eval(input().replace(' ', '+')))"}
    )
    assert cli.verdict("p", "my.py", "-j1") == verdict


@pytest.mark.slow
def test_too_many_files_are_called_that(cli):
    cli.write(SUM_CASES | {"my.py": "import os\nfor n in range(21_000): os.symlink('x', str(n))"}, "p")
    (case,) = cli.result("p", "p/my.py", "--case=1", "--time-limit=20")["cases"]
    assert (case["verdict"], "more than 20,000 files" in case["message"]) == ("OLE", True)


HOARDS = {
    "MLE dropped shared pages": """
m = mmap.mmap(-1, 128 << 20)
for n in range(0, len(m), 1 << 20):
    m[n : n + (1 << 20)] = bytes(1 << 20); m.madvise(mmap.MADV_DONTNEED, n, 1 << 20)""",
    "MLE shared pages that children touched": """
m = mmap.mmap(-1, 128 << 20)
for n in range(0, len(m), 8 << 20):
    if not os.fork():
        m[n : n + (8 << 20)] = bytes(8 << 20); os._exit(0)
    os.wait()""",
    "AC untouched shared pages": "m = mmap.mmap(-1, 1 << 30); m[0] = 1",
    "AC shared pages that all touch": """
m = mmap.mmap(-1, 20 << 20)
os.fork(); os.fork()
for n in range(0, len(m), 4096): m[n] = 1
if os.getpid() != os.getpgid(0): time.sleep(0.2); os._exit(0)""",
    "MLE socket buffers": """
kept = [end for _ in range(300) for end in socket.socketpair()]
for end in kept: end.setblocking(False); end.send(bytes(1 << 18))""",
    "OLE mapped files": """
libc = ctypes.CDLL(None)
for _ in range(20):
    with open("x", "w+b") as file:
        file.write(bytes(1 << 19)); file.flush(); libc.mmap(None, 4096, 1, 2, file.fileno(), None)
    os.unlink("x")""",
    "OLE files on their way through a socket": """
left, right = socket.socketpair()
for _ in range(20):
    with open("x", "w+b") as file:
        file.write(bytes(1 << 19)); socket.send_fds(left, [b"x"], [file.fileno()])
    os.unlink("x")""",
    "AC removed files": """
for _ in range(600):
    with open("x", "wb") as file: file.write(bytes(1 << 16))
    os.unlink("x")""",
}


@pytest.mark.slow
def test_what_the_resident_size_does_not_show_is_counted(cli):
    cli.write({"p/problem.yaml": "limits: {time: 20s, memory: 64MiB, output: 2MiB}"})
    for name, code in HOARDS.items():
        cli.write({f"p/{name}.in": code, f"p/{name}.out": ""})
    cli.write({"my.py": "import ctypes, mmap, os, socket, time\nexec(open(0).read()); time.sleep(0.3)"})
    verdicts = {case["name"]: case["verdict"] for case in cli.result("p", "my.py")["cases"]}
    assert verdicts == {name: name.split()[0] for name in HOARDS}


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


@pytest.mark.slow
def test_a_checker_sees_only_its_own_case(cli):
    cli.write(SUM_CASES | {"checker.py": f"open({str(cli.folder / 'p/2.out')!r})"}, "p")
    cli.write({"my.py": ""})
    assert cli.verdict("p", "my.py", "--case=1") == "JE"
    assert cli.verdict("p", "my.py", "--case=1", "--no-sandbox") == "AC"


@pytest.mark.slow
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


@pytest.mark.slow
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
