"""Find the known mistakes that behave as a learner's code does. No name beats a wrong one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations, islice

from grader_cli.checks.compare import as_tensor, element_count, is_array, mismatch
from grader_cli.checks.failure import CheckFailed
from grader_cli.checks.runner import CheckRun
from grader_cli.course.mistakes import Departure
from grader_cli.diagnosis.catalogue import Catalogue, Variant
from grader_cli.running.messages import Raised

MAX_PAIRS = 120  # a count, not a time, so that one file always gets one diagnosis
ENOUGH_INPUTS = 2
ROUNDING = 2  # both sides have rounding errors of their own


class Likeness(Enum):
    SAME_NUMBERS = auto()  # wrong in the same way, down to values that chance would not give
    SAME_FAILURE = auto()
    OTHER_NUMBERS = auto()
    OTHER_FAILURE = auto()


@dataclass(frozen=True)
class Fit:
    variant: Variant
    explained: list[CheckRun]


class Matcher:
    def __init__(self, catalogue: Catalogue, runs: list[CheckRun]) -> None:
        self.catalogue = catalogue
        self.failed = [run for run in runs if run.failure]
        self.passed = [run for run in runs if not run.failure]

    def exact(self, departures: Iterable[Departure]) -> list[Fit]:
        """Find the mistakes that pass and fail every check just as the learner's code does."""
        return [fit for departure in departures if (fit := self._fit((departure,), whole=True))]

    def partial(self, departures: Iterable[Departure]) -> list[Fit]:
        """Find the mistakes that the code shows wherever they can show, beside some other fault."""
        return [fit for departure in departures if (fit := self._fit((departure,), whole=False))]

    def pairs(self, departures: list[Departure]) -> list[Fit]:
        """Find two mistakes that give the learner's numbers when both are made."""
        telling = [run for run in self.failed if _has_numbers(run.failure)]
        if not telling:
            return []
        # Code with both mistakes is seldom right where one of them alone is wrong.
        suspects = [each for each in departures if self._spares((each,), self.passed[:3])]
        visible = {each for each in suspects if self._changes_numbers((each,), telling[0])}
        suspects.sort(key=lambda each: each not in visible)
        pairs = (
            pair
            for pair in combinations(suspects, 2)
            if pair[0] in visible and pair[0].mistake is not pair[1].mistake
        )
        return [
            fit
            for pair in islice(pairs, MAX_PAIRS)
            if self.catalogue.subject(pair)
            and self._likeness(pair, telling[0]) in (Likeness.SAME_NUMBERS, Likeness.SAME_FAILURE)
            and (fit := self._fit(pair, whole=True))
        ]

    def _fit(self, variant: Variant, whole: bool) -> Fit | None:
        explained, same_numbers = [], 0
        for run in self.failed:
            likeness = self._likeness(variant, run)
            if likeness in (Likeness.SAME_NUMBERS, Likeness.SAME_FAILURE):
                explained.append(run)
                same_numbers += likeness is Likeness.SAME_NUMBERS
            elif whole or likeness is Likeness.OTHER_NUMBERS:
                return None
        if same_numbers < ENOUGH_INPUTS and (not whole or len(variant) > 1):
            return None
        return Fit(variant, explained) if self._spares(variant, self.passed) else None

    def _spares(self, variant: Variant, runs: list[CheckRun]) -> bool:
        return not any(self.catalogue.run(variant, run.check).failure for run in runs)

    def _changes_numbers(self, variant: Variant, run: CheckRun) -> bool:
        return _has_numbers(self.catalogue.run(variant, run.check).failure)

    def _likeness(self, variant: Variant, run: CheckRun) -> Likeness | None:
        """Compare the learner's failure with the variant's, or give None if the variant passes."""
        other = self.catalogue.run(variant, run.check)
        mine, theirs = run.failure, other.failure
        if mine is None or theirs is None:
            return None
        if run.site != other.site or mine.id != theirs.id:
            return Likeness.OTHER_FAILURE
        if mine.mismatch and _has_numbers(mine) and _has_numbers(theirs):
            atol = mine.mismatch.atol or (mine.call.atol if mine.call else 0.0)
            rtol = max(mine.mismatch.rtol, 1e-6)
            if mismatch(mine.observed, theirs.observed, ROUNDING * atol, ROUNDING * rtol):
                return Likeness.OTHER_NUMBERS
            return Likeness.SAME_NUMBERS if _is_distinctive(mine) else Likeness.SAME_FAILURE
        if mine.raised and theirs.raised:
            same = _same_exception(mine.raised, theirs.raised)
        else:
            same = mine.id in ("missing-exception", "broken-property") or (
                mine.message == theirs.message
            )
        return Likeness.SAME_FAILURE if same else Likeness.OTHER_FAILURE


def _has_numbers(failure: CheckFailed | None) -> bool:
    return failure is not None and failure.observed is not None


def _is_distinctive(failure: CheckFailed) -> bool:
    """All zeros or all NaN could come from many mistakes."""
    assert failure.mismatch is not None
    got = failure.mismatch.got
    if not is_array(got):
        return isinstance(got, float) and got != 0 and failure.id != "wrong-share"
    values = as_tensor(got)
    return element_count(got) > 0 and bool(((values != 0) & values.isfinite()).any())


def _same_exception(mine: Raised, theirs: Raised) -> bool:
    if mine.types[0] != theirs.types[0] or mine.deliberate != theirs.deliberate:
        return False
    if mine.deliberate or mine.message == theirs.message:
        return True
    # torch words one clash of sizes differently from one operation to the next.
    sizes = [sorted(re.findall(r"\b\d+\b", raised.message)) for raised in (mine, theirs)]
    return len(sizes[0]) > 1 and sizes[0] == sizes[1]
