"""Replace a file so that a kill or a full disk leaves the old one or the new one, whole."""

import os
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    # Always the same draft, so that one left by a kill is cleared away by the next write.
    draft = path.with_name(f".{path.name}.draft")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave the name on an empty file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
