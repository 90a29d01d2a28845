"""Labs: a course's experiments, run on the learner's own code in the command's process."""
