"""Turn results into text for people. Renderers format the record and decide nothing."""
