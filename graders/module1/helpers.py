"""A check for edge cases, which the graders of modules 2 and 3 use too."""

from grader_cli.checks import Call, CheckFailed, Learner


def agrees_at_edge(learner: Learner, edge: Call, usual: Call, when: str) -> None:
    """Require the reference's result for `edge`. `when` says how it differs from `usual`.

    Code that forgets a case can crash in many ways. If the usual case works, they all become one
    failure, so that one known mistake matches them.
    """
    try:
        learner.agrees(edge)
    except CheckFailed as failure:
        if failure.id != "exception" or not _passes(learner, usual):
            raise
        message = f"It fails when {when}. {failure.message}"
        raise CheckFailed("broken-property", message, False, edge, failure.location) from None


def _passes(learner: Learner, call: Call) -> bool:
    try:
        learner.agrees(call)
    except CheckFailed:
        return False
    return True
