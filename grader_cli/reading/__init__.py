"""Read the files of learners as people save them, without running anything. No torch."""
