import sys
from argparse import ArgumentParser, Namespace

from judge.cli.options import add_running, open_pool
from judge.judging.doctor import Finding, try_protections, try_toolchains
from judge.model.version import VERSION
from judge.report.screen import Screen
from judge.report.text import Line, escaped_lines

_MARKS = {True: ("✓", "green"), False: ("✗", "bold red"), None: ("-", "dim")}


def configure(parser: ArgumentParser) -> None:
    add_running(parser)


def run(options: Namespace) -> int:
    screen = Screen(sys.stdout)
    with open_pool(options) as pool:
        python = ".".join(map(str, sys.version_info[:3]))
        screen.print(
            [[(f"judge {VERSION}", "bold"), (f"  Python {python} · {pool.worker_count()} jobs", "dim")]]
        )
        protections = try_protections(pool)
        screen.print(_table("Sandbox" if pool.sandbox else "Without the sandbox", protections))
        with screen.live(lambda: [[], [("Building and running a + b in each language…", "dim")]]):
            toolchains = try_toolchains(pool)
        screen.print(_table("Toolchains", toolchains))
    faults = [*toolchains, *(protections if pool.sandbox else ())]
    return 2 if any(finding.works is False for finding in faults) else 0


def _table(title: str, findings: list[Finding]) -> list[Line]:
    lines: list[Line] = [[], [(title, "bold")]]
    for finding in findings:
        first, *rest = escaped_lines(finding.detail)
        mark, style = _MARKS[finding.works]
        lines.append(
            [(f"  {mark} ", style), (f"{escaped_lines(finding.subject)[0]:<11} ", ""), (first, "dim")]
        )
        lines += [[(f"    │ {row}", "dim")] for row in rest[:8]]
    return lines
