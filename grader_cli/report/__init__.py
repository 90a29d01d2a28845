"""`grade report`: a learner's progress, diagnoses, pictures and lessons as one HTML page."""
