"""What runs inside a Gradescope autograder. `grade export gradescope` packs it."""
