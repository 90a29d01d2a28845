"""Narrow the catalogue down cheaply, by replaying a few calls that the learner got wrong."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import torch
from torch import Tensor

from grader_cli.checks.compare import element_count, flattened, form_mismatch, mismatch
from grader_cli.checks.runner import CheckRun
from grader_cli.course.mistakes import Departure
from grader_cli.diagnosis.catalogue import Catalogue, Variant
from grader_cli.running.calls import Call
from grader_cli.running.messages import Request

MAX_SAMPLES = 3
TELLING_SIZES = range(6, 600)  # elements: enough to rule out chance, few enough to be quick
ROUNDING = 2  # the learner and the variant each have rounding errors of their own


class Echo(Enum):
    RIGHT = auto()
    SAME = auto()  # wrong just as the learner is
    OTHER = auto()


@dataclass(frozen=True, eq=False)
class Sample:
    call: Call
    request: Request
    got: Any
    expected: Any


class Screen:
    def __init__(self, catalogue: Catalogue, failed: list[CheckRun]) -> None:
        self.catalogue = catalogue
        self.all_samples = _samples(catalogue, failed)
        self.samples = _choose(self.all_samples)
        self.echoes: dict[tuple[Variant, Sample], Echo] = {}

    def gives_all(self, variant: Variant) -> bool:
        return all(self._echo(variant, sample) is Echo.SAME for sample in self.samples)

    def gives_some(self, variant: Variant) -> bool:
        """Whether the variant gives one of the learner's wrong results, and no other wrong one."""
        echoes = []
        for sample in self.samples:
            echoes.append(self._echo(variant, sample))
            if echoes[-1] is Echo.OTHER:
                return False
        return Echo.SAME in echoes

    def likely_pairs(self, departures: list[Departure]) -> list[Variant]:
        """List pairs, those first whose two errors add up most nearly to the learner's."""
        if not self.samples:
            return []
        # A mistake that shows alone in one sample is likely to be one of the two.
        for sample in self.samples:
            known = [each for each in departures if self.echoes.get(((each,), sample)) is Echo.SAME]
            if known:
                return [pair for each in known[:2] for pair in self._pairs_with(each, departures)]
        sample = self.samples[0]
        suspects = self._visible(departures, sample)
        if len(suspects) < 2 or form_mismatch(sample.got, sample.expected):
            return []
        errors = torch.stack([_error(self._value((each,), sample), sample) for each in suspects])
        halves = errors - _error(sample.got, sample) / 2
        first, second = torch.triu_indices(len(suspects), len(suspects), offset=1)
        order = torch.cdist(halves, -halves)[first, second].argsort(stable=True)
        pairs = zip(first[order].tolist(), second[order].tolist(), strict=True)
        return [
            (suspects[i], suspects[j])
            for i, j in pairs
            if suspects[i].mistake is not suspects[j].mistake
        ]

    def _pairs_with(self, known: Departure, departures: list[Departure]) -> list[Variant]:
        for sample in self.all_samples:
            if self._echo((known,), sample) is not Echo.SAME:
                partners = self._visible(departures, sample)
                return [(known, each) for each in partners if each.mistake is not known.mistake]
        return []

    def _visible(self, departures: list[Departure], sample: Sample) -> list[Departure]:
        return [
            each
            for each in departures
            if self._echo((each,), sample) is not Echo.RIGHT
            and not form_mismatch(self._value((each,), sample), sample.expected)
        ]

    def _echo(self, variant: Variant, sample: Sample) -> Echo:
        if (variant, sample) not in self.echoes:
            self.echoes[variant, sample] = _echo(self._value(variant, sample), sample)
        return self.echoes[variant, sample]

    def _value(self, variant: Variant, sample: Sample) -> Any:
        return self.catalogue.value(variant, sample.request)


def _echo(value: Any, sample: Sample) -> Echo:
    atol, rtol = sample.call.atol, sample.call.rtol
    if not mismatch(value, sample.expected, atol, rtol):
        return Echo.RIGHT
    return (
        Echo.OTHER if mismatch(value, sample.got, ROUNDING * atol, ROUNDING * rtol) else Echo.SAME
    )


def _samples(catalogue: Catalogue, failed: list[CheckRun]) -> list[Sample]:
    return [
        Sample(
            failure.call,
            request,
            failure.observed,
            catalogue.runner.reference.perform(request).value,
        )
        for run in failed
        if (failure := run.failure) and failure.call and (request := failure.request)
    ]


def _choose(samples: list[Sample]) -> list[Sample]:
    """Spread a few samples over the failed checks, so that they take different paths."""
    samples = [each for each in samples if element_count(each.expected) in TELLING_SIZES] or samples
    samples = [each for each in samples if not each.call.gradients] or samples
    step = max(1, len(samples) // MAX_SAMPLES)
    return samples[::step][:MAX_SAMPLES]


def _error(value: Any, sample: Sample) -> Tensor:
    return (flattened(value) - flattened(sample.expected)).nan_to_num(0.0, 0.0, 0.0)
