"""Writing a course in the formats of other tools."""
