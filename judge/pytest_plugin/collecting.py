"""Each solution and case as a test."""

import os
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from judge.api.arguments import apply_settings
from judge.finding.jobs import Work
from judge.finding.planning import make_plan
from judge.finding.problems import Problems
from judge.judging.batch import Entry, judge_entry
from judge.model.errors import JudgeError, Unavailable, describe_error
from judge.model.problem import Case
from judge.model.results import SolutionResult
from judge.pytest_plugin.checking import WIDTH
from judge.report.solution import explain_result
from judge.report.text import escape_controls, escape_lines, plain
from judge.running.pool import Pool


class Solutions:
    def __init__(self, config: pytest.Config, paths: list[Path]) -> None:
        self._paths = paths
        self._real_paths = [path.resolve() for path in self._paths]
        self._pool: Pool | None = None
        if config.getoption("--judge") and not config.getoption("file_or_dir"):
            config.args = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """Or pytest would import a submission called test_x.py or conftest.py, outside the sandbox."""
        return any(map(collection_path.resolve().is_relative_to, self._real_paths)) or None

    @pytest.hookimpl(hookwrapper=True, trylast=True)  # pytest 7 may lack the newer kind of wrapper.
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        try:
            solutions = list(self._collect(collector)) if isinstance(collector, pytest.Session) else []
        except (JudgeError, Unavailable, OSError) as error:
            raise pytest.UsageError(escape_lines(f"judge: {describe_error(error)}")) from None
        report = (yield).get_result()
        if report.passed:
            report.result += solutions

    def pytest_unconfigure(self) -> None:
        if self._pool:
            self._pool.close()

    def _collect(self, root: pytest.Session) -> Iterator[pytest.Collector]:
        config = root.config
        self._pool = pool = self._pool or Pool(jobs=1, private=self._paths)
        include, flags = config.getoption("--judge-include"), config.getoption("--judge-flags")
        apply_settings(pool, include, flags, self._paths, config.getoption("--judge-config"))
        problems = Problems(config.getoption("--judge-problem"))
        plan = make_plan(self._paths, problems, pool.builder.languages, config.getoption("--judge-ignore"))
        work = Work(pool, plan.jobs, problems)
        faults = {
            row.path: f"{row.reason}; rename it, or use --judge-ignore"
            for row in plan.rows
            if row.role == "unclear"
        }
        faults |= {result.solution: result.message for result in work.refused}
        for label, subject in [*((own[0].label, own[0]) for own in work.candidates), *faults.items()]:
            path = Path(os.path.abspath(label))
            node_id = escape_controls(os.path.relpath(path, config.rootpath))
            yield _Solution.from_parent(root, path=path, nodeid=node_id, judging=pool, subject=subject)


class _Solution(pytest.File):
    def __init__(self, *, judging: Pool, subject: Entry | str, **settings: Any) -> None:
        """`subject` is what to judge, or else why it cannot be."""
        super().__init__(**settings)
        self._judging = judging
        self._subject = subject
        self._not_built: SolutionResult | None = None
        if isinstance(subject, Entry):
            self.extra_keyword_matches |= {subject.problem.name, subject.label}

    def collect(self) -> Iterator[pytest.Item]:
        cases = self._subject.problem.cases if isinstance(self._subject, Entry) else (None,)
        for case in cases:
            yield _CaseTest.from_parent(self, name=escape_controls(case.name) if case else "judge", case=case)

    def failure_on(self, case: Case | None) -> str:
        """Explains the failure, and gives nothing if the case passes."""
        entry = self._subject
        if isinstance(entry, str) or case is None:
            return escape_lines(str(entry))
        result = self._not_built or judge_entry(self._judging.worker, entry._replace(cases=(case,)))
        explanation = plain(explain_result(entry.problem, result, WIDTH))
        if result.cases:
            return explanation
        self._not_built = result
        return f"{result.verdict.meaning}\n{explanation}"


class _CaseTest(pytest.Item):
    parent: _Solution

    def __init__(self, *, case: Case | None, **settings: Any) -> None:
        super().__init__(**settings)
        self._case = case

    def runtest(self) -> None:
        if failure := self.parent.failure_on(self._case):
            pytest.fail(failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.parent.nodeid} on {self.name}"
