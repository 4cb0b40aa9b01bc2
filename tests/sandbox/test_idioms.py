"""Everyday idioms of each language behave in the sandbox as they do outside it.

Each language has one program. A case names an idiom, and the program prints "ok" once it has done it.
"""

import pytest
from harness import needs

PYTHON = {
    "copy": "import shutil; open('a', 'w').close(); os.chmod('a', 0o640); os.utime('a', (5, 7)); shutil.copy('a', 'b'); shutil.copy2('a', 'c'); assert (os.stat('c').st_mode & 0o777, os.stat('c').st_mtime) == (0o640, 7)",
    "copytree": "import shutil; os.makedirs('a/b'); open('a/b/c', 'w').close(); os.symlink('c', 'a/b/d'); shutil.copytree('a', 'z', symlinks=True); shutil.rmtree('a')",
    "touch": "from pathlib import Path; Path('a').touch(); Path('a').touch(); Path('a').replace('b'); os.truncate('b', 3)",
    "tempfile": "import tempfile\nwith tempfile.TemporaryDirectory(), tempfile.NamedTemporaryFile(), tempfile.TemporaryFile(): pass",
    "user": "import getpass, platform; getpass.getuser(); os.path.expanduser('~'); platform.platform(); os.cpu_count()",
    "mimetypes": "import mimetypes; assert mimetypes.guess_type('a.html')[0] == 'text/html'",
    "nice": "os.nice(0); os.nice(1); os.sched_setaffinity(os.getpid(), os.sched_getaffinity(0))",
    "memory": "import psutil; assert 'VmRSS' in open('/proc/self/status').read(); assert psutil.Process().memory_info().rss; assert '0' in os.listdir('/proc/self/fd')",
    "files": "kept = [open(str(n), 'w') for n in range(600)]",
    "sqlite": "import sqlite3; db = sqlite3.connect('a.db'); db.execute('create table t (a)'); db.commit()",
    "asyncio": "import asyncio; asyncio.run(asyncio.sleep(0))",
    "subprocess": "import subprocess; subprocess.run('echo a > a; cp -p a b; chmod +x b; touch b; sort b | uniq > c', shell=True, check=True)",
    "manager": "import multiprocessing as m\nwith m.Manager() as g: assert sum(g.list([1, 2])) == 3",
    "pool": "from concurrent.futures import ProcessPoolExecutor as P\nwith P(2) as p: assert sum(p.map(abs, [-1, 2])) == 3",
    "forkserver": "import multiprocessing as m\nwith m.get_context('forkserver').Pool(1) as p: assert p.map(abs, [-1]) == [1]",
    "shared memory": "from multiprocessing.shared_memory import SharedMemory as S; a = S(create=True, size=9); a.buf[0] = 7; b = S(a.name); assert b.buf[0] == 7; a.unlink()",
    "short queue": """import socket, threading
server = socket.create_server('s', family=socket.AF_UNIX, backlog=0)
def dial(): socket.socket(socket.AF_UNIX).connect('s')
threads = [threading.Thread(target=dial) for _ in range(4)]
for each in threads: each.start()
for each in threads: server.accept()""",
    "memoised recursion": """import functools, sys
sys.setrecursionlimit(10**6)
@functools.lru_cache(None)
def f(n): return n and f(n - 1)
# Python 3.12 and 3.13 have a fixed bound on recursion through C.
f(400 if sys.version_info[:2] in ((3, 12), (3, 13)) else 50_000)""",
}
C = {
    "tmpfile": 'FILE *f = tmpfile(); int n; fputs("7", f); rewind(f); assert(fscanf(f, "%d", &n) == 1 && n == 7);',
    "modes": 'close(creat("a", 0600)); assert(!chmod("a", 0755) && !utime("a", 0) && !rename("a", "b") && !remove("b"));',
    "memory": 'long n; assert(fscanf(fopen("/proc/self/statm", "r"), "%ld", &n) == 1);',
    "semaphore": 'char s[40]; sprintf(s, "/judge-test-%d", getpid()); assert(sem_open(s, O_CREAT, 0600, 1) != SEM_FAILED && !sem_unlink(s));',
    "system": 'assert(!system("true") && nice(1) != -1);',
}
CPP = {
    "copy": 'ofstream("a") << 1; filesystem::copy_file("a", "b"); filesystem::last_write_time("b", filesystem::last_write_time("a"));',
    "temporary": 'if (!ofstream(filesystem::temp_directory_path() / "a")) return 1;',
    "threads": "random_device()(); async(launch::async, [] {}).get();",
}
JAVA = {
    "temporary": 'File.createTempFile("abc", ".t").deleteOnExit(); Files.delete(Files.createTempDirectory("a"));',
    "copy": 'Files.copy(Files.writeString(Path.of("a"), "x"), Path.of("b"), StandardCopyOption.COPY_ATTRIBUTES); if (!new File("b").setExecutable(true) || !new File("b").setLastModified(5000)) return;',
    "process": 'new ProcessBuilder("true").start().waitFor(); java.util.UUID.randomUUID(); java.time.ZonedDateTime.now();',
}
JAVASCRIPT = {
    "memory": "process.memoryUsage(); process.cpuUsage(); require('os').cpus()",
    "copy": "const d = fs.mkdtempSync(require('os').tmpdir() + '/a'); fs.writeFileSync('a', 'x'); fs.copyFileSync('a', d + '/b'); fs.chmodSync('a', 0o600); fs.utimesSync('a', 1, 1)",
    "process": "require('child_process').execSync('true')",
}
RUST = {
    "copy": 'std::fs::write("a", "x").unwrap(); std::fs::copy("a", std::env::temp_dir().join("b")).unwrap();',
    "memory": 'std::fs::read_to_string("/proc/self/status").unwrap();',
    "threads": "std::thread::available_parallelism().unwrap(); std::thread::spawn(|| ()).join().unwrap();",
}
GO = {
    "temporary": 'f, e := os.CreateTemp("", "a"); must(e); must(f.Chmod(0644)); must(os.Chtimes(f.Name(), time.Now(), time.Now()))',
    "socket": 'l, e := net.Listen("unix", "s"); must(e); _, e = net.Dial("unix", "s"); must(e); _, e = l.Accept(); must(e)',
}


def branches(idioms, form):
    return "\n".join(form % (name, code) for name, code in idioms.items())


def includes(names):
    return "".join(f"#include <{name}>\n" for name in names.split())


# Each program crashes by its own fault on the case "crash".
PROGRAMS = {
    "my.py": (
        PYTHON,
        "sh",
        f"import os\nif __name__ == '__main__':\n    exec({PYTHON!r}[input()])\n    print('ok')",
    ),
    "my.c": (
        C,
        "gcc",
        includes("assert.h fcntl.h semaphore.h stdio.h stdlib.h string.h sys/stat.h unistd.h utime.h")
        + 'int main() { char w[40]; scanf("%s", w); assert(strcmp(w, "crash"));'
        + branches(C, 'if (!strcmp(w, "%s")) { %s }')
        + 'puts("ok"); }',
    ),
    "my.cpp": (
        CPP,
        "g++",
        includes("filesystem fstream future iostream random")
        + 'using namespace std; int main() { string w; cin >> w; if (w == "crash") throw 1;'
        + branches(CPP, 'if (w == "%s") { %s }')
        + 'cout << "ok"; }',
    ),
    "My.java": (
        JAVA,
        "javac",
        "import java.io.*; import java.nio.file.*; class My { public static void main(String[] a) throws Exception {"
        + 'String w = new java.util.Scanner(System.in).next(); if (w.equals("crash")) throw new Error();'
        + branches(JAVA, 'if (w.equals("%s")) { %s }')
        + 'System.out.println("ok"); } }',
    ),
    "my.js": (
        JAVASCRIPT,
        "node",
        "const fs = require('fs'), w = fs.readFileSync(0, 'utf8').trim(); if (w == 'crash') null.a;"
        + branches(JAVASCRIPT, "if (w == '%s') { %s }")
        + "console.log('ok')",
    ),
    "my.rs": (
        RUST,
        "rustc",
        'fn main() { let mut w = String::new(); std::io::stdin().read_line(&mut w).unwrap(); assert!(w.trim() != "crash");'
        + branches(RUST, 'if w.trim() == "%s" { %s }')
        + 'println!("ok"); }',
    ),
    "my.go": (
        GO,
        "go",
        'package main\nimport ("fmt"; "net"; "os"; "time")\nfunc must(e error) { if e != nil { panic(e) } }\n'
        + 'func main() { var w string; fmt.Scan(&w); if w == "crash" { panic(w) }\n'
        + branches(GO, 'if w == "%s" { %s }')
        + '\nfmt.Println("ok") }',
    ),
}
SLOW = ("my.cpp", "My.java", "my.go")


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--no-sandbox",)], ids=["sandbox", "no-sandbox"])
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[needs(tool), pytest.mark.slow] if name in SLOW else needs(tool))
        for name, (_, tool, _) in PROGRAMS.items()
    ],
)
def test_idioms(cli, name, flags):
    idioms, _, code = PROGRAMS[name]
    cli.write({name: code.encode()})
    for idiom in [*idioms, "crash"]:
        cli.write({f"p/{idiom}.in": idiom, f"p/{idiom}.out": "ok"})
    cases = {case["name"]: case for case in cli.result("p", name, "--time-limit=20", *flags)["cases"]}
    crash = cases.pop("crash")
    assert (crash["verdict"], "sandbox" in crash["message"]) == ("RE", False), crash
    assert [case for case in cases.values() if case["verdict"] != "AC"] == []


@needs("gcc")
def test_sanitizers_work(cli):
    code = '#include <stdio.h>\n#include <stdlib.h>\nint main() { int n, *a = calloc(4, 4); scanf("%d", &n); printf("%d", a[n]); }'
    cli.write({"my.c": code, "p/1.in": "3", "p/1.out": "0", "p/2.in": "4", "p/2.out": "0"})
    languages = """
        c:
          build: "{tool} -g -fsanitize=address,undefined -o program {sources}"
          environment: {ASAN_OPTIONS: detect_leaks=0}
    """
    cli.write({"config/judge/languages.yaml": languages})
    right, wrong = cli.result("p", "my.c", env={"XDG_CONFIG_HOME": str(cli.folder / "config")})["cases"]
    assert right["verdict"] == "AC", right
    assert "heap-buffer-overflow" in wrong["evidence"]["stderr"]
    assert "my.c:3" in wrong["evidence"]["stderr"]
