import torch


def centre(x):
    """Subtract the mean of the last axis. Raises ValueError for a 0-dim x."""
    # TODO: subtract the mean.
    raise NotImplementedError("centre")


def outer(a, b):
    """Give the table of all products a[i] * b[j]."""
    # TODO: multiply each by each.
    raise NotImplementedError("outer")


def covariance(x):
    """Give the covariance of the rows of x, dividing by their length."""
    # TODO: centre the rows, then compare them.
    raise NotImplementedError("covariance")


def cube(x):
    # TODO: raise x to the third power.
    raise NotImplementedError("cube")
