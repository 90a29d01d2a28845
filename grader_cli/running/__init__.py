"""Run calls against code: a learner's in a confined worker, a course's own in this process."""
