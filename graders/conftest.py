from grader_cli.checks.plugin import learner

__all__ = ["learner"]
