"""Grade a learner's folder: run the checks, score the exercises, and have failures diagnosed."""
