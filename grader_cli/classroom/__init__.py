"""Grade a whole class: read what was handed in, grade it, and write what an instructor needs."""
