"""Adding cases. Every one is validated and answered before the first is written."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from judge.authoring.cases.answers import BruteForce, CrossCheck, answered
from judge.authoring.cases.case_folder import CaseFolder, check_writable, write_pair
from judge.authoring.cases.naming import Names
from judge.authoring.cases.new_cases import Offer
from judge.authoring.cases.tidying import tidied
from judge.authoring.drafts import Drafts
from judge.authoring.random_inputs import (
    check_can_draw,
    describe_recipe,
    digest,
    draw_until_valid,
    random_recipe,
)
from judge.files.cleaning import cleaned, is_binary, read_clean
from judge.judging.checking import check_output
from judge.judging.prepare import build_referees
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem
from judge.model.progress import Progress
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker

_MOST_REPEATS = 20


class Added(NamedTuple):
    origin: str
    case: Case
    """For a duplicate, the case that has this input already."""
    is_duplicate: bool = False
    cross_check: CrossCheck = ""
    has_unchecked_spacing: bool = False


def add_cases(
    pool: Pool,
    problem: Problem,
    offers: Sequence[Offer],
    progress: Progress,
    name: str | None = None,
    kind: str = "added",
) -> list[Added]:
    """With several offers, `name` starts a numbered series. Without one, so may `kind`."""
    check_writable(problem)
    if not problem.reference and not problem.interactor and any(offer.answer is None for offer in offers):
        raise JudgeError(
            f"{problem.name} has no reference solution to make an answer with. "
            "Add a reference.py, or give the answer with --answer."
        )
    build_referees(pool, problem)
    folder, drafts, brute = CaseFolder(problem), Drafts(pool, problem), BruteForce(problem)
    names = Names(problem, folder)

    def clean(worker: Worker, offer: Offer) -> bytes:
        with blaming(offer.origin):
            return tidied(worker, problem, offer.data)

    progress.begin("validating")
    holders = _cases_by_input(problem)
    added = []
    for offer, data in zip(offers, pool.map(clean, offers), strict=True):
        if holder := holders.get(digest(data)):
            added.append(Added(offer.origin, holder, is_duplicate=True))
            continue
        if name is None:
            chosen = names.fitting(kind, offer.wish)
        else:
            chosen = names.exactly(name) if len(offers) == 1 else names.next_in(f"{name}-")
        holders[digest(data)] = drafts.new(chosen, data)
        is_unchecked = not problem.description and not problem.validators and not is_binary(data)
        is_spaced = b" \n" in data or b"\t\n" in data or data.endswith(b"\n\n")
        added.append(
            Added(offer.origin, holders[digest(data)], has_unchecked_spacing=is_unchecked and is_spaced)
        )

    def settle(worker: Worker, position: int) -> Added:
        offer, each = offers[position], added[position]
        given = None if offer.answer is None else cleaned(offer.answer)
        with blaming(offer.origin):
            if not each.is_duplicate:
                case = answered(worker, problem, each.case, given)
                each = each._replace(case=case, cross_check=brute.cross_check(worker, case))
            elif given is not None and each.case.answer and not problem.interactor:
                _check_same_answer(worker, problem, each.case, given)
        progress.advance()
        return each

    progress.begin("answering", len(offers))
    added = pool.map(settle, range(len(offers)))
    written = {
        each.case.name: write_pair(each.case, folder.files_of(each.case.name))
        for each in added
        if not each.is_duplicate
    }
    return [each._replace(case=written.get(each.case.name, each.case)) for each in added]


def random_offers(pool: Pool, problem: Problem, count: int, seed: int, progress: Progress) -> list[Offer]:
    """From small to large, and all new. There are fewer where the problem has no more to give."""
    check_can_draw(problem)
    seen = set(_cases_by_input(problem))
    offers = []
    progress.begin("drawing", count)
    for position in range(count):
        for repeat in range(_MOST_REPEATS):
            size = min(-(-100 * (position + 1) // count) + 5 * repeat, 100)
            recipe = random_recipe(problem, seed + position + repeat * count, size)
            data = draw_until_valid(pool.worker, problem, recipe, seen)
            if digest(data) not in seen:
                seen.add(digest(data))
                offers.append(Offer(describe_recipe(recipe), data))
                break
        else:
            break
        progress.advance()
    return offers


@contextmanager
def blaming(origin: str) -> Iterator[None]:
    try:
        yield
    except JudgeError as error:
        raise JudgeError(f"{origin}: {error}\nNothing was written.") from None


def _cases_by_input(problem: Problem) -> dict[bytes, Case]:
    """By the digest of the input. Only a description can tell that spacing makes no difference."""

    def trimmed(data: bytes) -> bytes:
        if not problem.description:
            return data
        return b"\n".join(line.rstrip() for line in data.rstrip().splitlines()) + b"\n"

    inputs = ((read_clean(case.input), case) for case in problem.cases[::-1])
    return {digest(form): case for data, case in inputs for form in (data, trimmed(data))}


def _check_same_answer(worker: Worker, problem: Problem, case: Case, given: bytes) -> None:
    ruling = check_output(worker, problem, case, given)
    if ruling.verdict is not Verdict.AC:
        raise JudgeError(f"{case.name} has the same input, and another answer: {ruling.message}")
