"""A module's lessons: Markdown files beside its stub, such as module3_learned.fr.md."""

from pathlib import Path

from grader_cli.course.manifest import Course, Module


def lesson_paths(course: Course, module: Module) -> dict[str, Path]:
    """Map each language to its lesson, English first."""
    found = course.stub_path(module).parent.glob(f"{module.import_name}.*.md")
    paths = {path.suffixes[-2][1:]: path for path in found}
    return {code: paths[code] for code in sorted(paths, key=lambda code: (code != "en", code))}
