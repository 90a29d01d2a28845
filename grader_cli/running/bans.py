"""Notice a call of a built-in that the exercise must do without, whatever name it goes by."""

import pkgutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatchcase
from functools import cache, wraps
from typing import Any

from torch.overrides import TorchFunctionMode

from grader_cli.course import Ban, Course
from grader_cli.course.manifest import MANIFEST
from grader_cli.errors import CourseError
from grader_cli.running.frames import OwnCode
from grader_cli.running.messages import Breach

Report = Callable[[Ban], None]


@contextmanager
def watch_for(bans: tuple[Ban, ...], own_code: OwnCode, seen: list[Breach]) -> Iterator[None]:
    """Add the first banned call to `seen`. The call goes ahead, so no try/except can hide it."""

    def report(ban: Ban) -> None:
        if not seen:
            message = (
                f"It calls {ban.label}, which this exercise must do without: "
                "the point is to build that from simpler operations."
            )
            seen.append(Breach("banned-builtin", message, own_code.current_line()))

    with ExitStack() as stack:
        for ban in bans:
            for path in ban.classes:
                layer = _resolve(path)
                for name in ("__init__", "forward"):
                    method = getattr(layer, name)
                    stack.callback(setattr, layer, name, method)
                    setattr(layer, name, _reporting(method, ban, report))
        if bans:
            stack.enter_context(_FunctionWatch(bans, report))
        yield


_resolve = cache(pkgutil.resolve_name)


def require_classes(course: Course) -> None:
    """A slip in a ban would otherwise be raised in the worker, as if by the learner's code."""
    for name, ban in course.manifest.bans.items():
        for path in ban.classes:
            try:
                _resolve(path).forward  # noqa: B018
            except (ImportError, AttributeError, ValueError) as error:
                where = f"{course.root / MANIFEST}: bans.{name}"
                raise CourseError(f"{where}: {path} is no nn.Module class ({error}).") from error


def _reporting(method: Callable[..., Any], ban: Ban, report: Report) -> Callable[..., Any]:
    @wraps(method)
    def call(*args: Any, **kwargs: Any) -> Any:
        report(ban)
        return method(*args, **kwargs)

    return call


@cache
def _verdicts(bans: tuple[Ban, ...]) -> Callable[[str], Ban | None]:
    @cache
    def ban_on(name: str) -> Ban | None:
        name = name.partition(".")[0]  # torch.ops names an overload as embedding.default
        matching = (ban for ban in bans if any(fnmatchcase(name, glob) for glob in ban.functions))
        return next(matching, None)

    return ban_on


class _FunctionWatch(TorchFunctionMode):
    def __init__(self, bans: tuple[Ban, ...], report: Report) -> None:
        super().__init__()
        self.ban_on = _verdicts(bans)
        self.report = report

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if ban := self.ban_on(getattr(func, "__name__", "")):
            self.report(ban)
        return func(*args, **(kwargs or {}))
