"""Quizzes: reading their files, drawing questions and marking answers. Nothing needs torch."""
