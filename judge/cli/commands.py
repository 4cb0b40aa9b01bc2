"""The commands, by who needs them. Each is a module of this package, with `configure` and `run`."""

# Each command has its purpose, and then the examples that end its help.
GROUPS = {
    "For students and contestants": {
        "run": (
            "judge a solution on a problem",
            "judge run formula1 solutions/my.py",
            "judge run formula1 solutions/my.py --case 'sample-*' --watch",
        ),
        "try": ("run a solution on typed or piped input", "judge try formula1 my.py --input grid.txt"),
        "stress": (
            "find a small input on which a solution fails",
            "judge stress formula1 solutions/wrong.py",
            "judge stress . a.cpp --against brute.py --generator gen.py  # with no problem",
        ),
        "time": ("compare solutions' speed, and measure how it grows", "judge time formula1 old.py new.py"),
        "list": ("list the problems in reach", "judge list"),
        "show": ("show a problem, or one of its cases", "judge show formula1 --case sample-1"),
        "listen": ("take problems from the Competitive Companion browser extension", "judge listen --once"),
    },
    "For problem setters": {
        "new": ("start a problem", "judge new hw1", "judge new hw2 --from formula1"),
        "add": ("add cases to a problem", "judge add hw1 edge.txt --name edge", "judge add hw1 --random 10"),
        "generate": ("rebuild the cases that a problem's spec lists", "judge generate hw1"),
        "verify": ("check that problems are sound", "judge verify hw1"),
        "harden": ("find what a problem's cases miss, and add it", "judge harden hw1 --against class"),
        "export": ("write a problem as an ICPC package, or for students", "judge export hw1 copy --students"),
    },
    "For teachers and CI": {
        "grade": (
            "judge many submissions: mark a class, or find what got worse",
            "judge grade export.zip --problem hw1 --roster sheet.csv --marks marks.csv",
            "judge grade solutions --since origin/main --junit results.xml",
        ),
        "merge": ("join the JSON results of shards into one report", "judge merge *.json --html all.html"),
    },
    "For anyone who installs it": {
        "doctor": ("try the toolchains and the sandbox", "judge doctor"),
        "completion": (
            "print the script that completes commands in a shell",
            'eval "$(judge completion bash)"  # in ~/.bashrc, and likewise for zsh',
            "judge completion fish | source",
        ),
    },
}
COMMANDS = {name: texts for group in GROUPS.values() for name, texts in group.items()}


def overview() -> str:
    lines = ["An online-judge style grader. Try: judge run formula1 solutions/my.py"]
    for title, commands in GROUPS.items():
        lines += ["", f"{title}:"]
        lines += [f"  {name:12}{purpose}" for name, (purpose, *_) in commands.items()]
    return "\n".join([*lines, "", "'judge COMMAND --help' gives a command's options, and an example."])
