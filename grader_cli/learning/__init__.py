"""The learner's loop: where they stand, what to do next, and grading on every save."""
