import torch


def centre(x):
    """Subtract the mean of the last axis. Raises ValueError for a 0-dim x."""
    ### BEGIN SOLUTION: subtract the mean.
    if x.ndim == 0:
        raise ValueError("x has no axis")
    return x - x.mean(-1, keepdim=True)
    ### END SOLUTION


def outer(a, b):
    """Give the table of all products a[i] * b[j]."""
    ### BEGIN SOLUTION: multiply each by each.
    return a[:, None] * b
    ### END SOLUTION


def covariance(x):
    """Give the covariance of the rows of x, dividing by their length."""
    ### BEGIN SOLUTION: centre the rows, then compare them.
    rows = centre(x)
    return rows @ rows.T / x.shape[-1]
    ### END SOLUTION


def cube(x):
    ### BEGIN SOLUTION: raise x to the third power.
    return torch.pow(x, 3)
    ### END SOLUTION
