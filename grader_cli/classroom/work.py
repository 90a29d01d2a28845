"""Choose, among a student's files, the one that counts for each module, and what goes with it."""

from dataclasses import dataclass, field
from functools import cached_property

from grader_cli.classroom.files import MB, File, Unreadable, files_within
from grader_cli.classroom.results import Note
from grader_cli.classroom.roster import Student
from grader_cli.classroom.text import shown
from grader_cli.course import Course, Module
from grader_cli.course.blank import is_blank
from grader_cli.course.manifest import MANIFEST
from grader_cli.reading.copies import original_name
from grader_cli.reading.ipynb import MAX_NOTEBOOK_BYTES

MEGABYTES = {".py": 1, ".ipynb": MAX_NOTEBOOK_BYTES // MB}
MAX_ZIPS = 10
MAX_CANDIDATES = 10
MAX_COMPANIONS = 200
MAX_COMPANION_MEGABYTES = 16
NBGRADERS_OWN = ("timestamp.txt", "submission_secret.txt")
COURSE_FOLDERS = ("solutions", "graders", "tests")


@dataclass(frozen=True)
class Work:
    """The files to grade one module from, under the names that they will have."""

    handed_in_as: str
    name: str
    files: dict[str, bytes]
    notes: list[Note] = field(default_factory=list)

    @property
    def content(self) -> bytes:
        return self.files[self.name]


class HandIn:
    """All that one student handed in. In an nbgrader course, each module has its own folder."""

    def __init__(self, course: Course, student: Student, folder_per_module: bool) -> None:
        self.course = course
        self.student = student
        self.folder_per_module = folder_per_module
        self.obstacles: list[Note] = []  # each may hide the work of any module

    @cached_property
    def files(self) -> list[File]:
        try:
            found = self.student.files()
        except Unreadable as error:
            self.obstacles.append(_note("", "unreadable-file", f"The submission {error}."))
            return []
        zips = [file for file in found if file.path.suffix.lower() == ".zip"]
        for number, file in enumerate(zips):
            try:
                if number == MAX_ZIPS:
                    raise Unreadable(f"is past the limit of {MAX_ZIPS} zips")
                found += files_within(file) if number < MAX_ZIPS else []
            except Unreadable as error:
                self.obstacles.append(_note("", "unreadable-file", f"{file.path} {error}."))
        return _without_the_course(found)

    def candidates(self, module: Module) -> list[File]:
        return [file for file in self._files_for(module) if _work_name(module, file)]

    def has_begun(self, module: Module) -> bool:
        try:
            return any(
                not is_blank(self.course, module, _read(file), file.path.suffix)
                for file in self.candidates(module)[:MAX_CANDIDATES]
            )
        except Unreadable:
            return True

    def work(self, module: Module) -> Work | Note:
        """Give the work for a module, or the reason why there is none to grade."""
        candidates = self.candidates(module)
        if not candidates:
            return self._why_absent(module)
        contents: dict[bytes, File] = {}
        for file in candidates[:MAX_CANDIDATES]:
            try:
                contents.setdefault(_read(file), file)
            except Unreadable as error:
                return _note(module.id, "unreadable-file", f"{file.path} {error}.")
        # Beside a stub, a folder named solutions may be the student's answers or the course's.
        if len(contents) > 1 and all("solutions" not in file.path.parts for file in candidates):
            contents = self._without_stubs(module, contents)
        if len(contents) > 1 or len(candidates) > MAX_CANDIDATES:
            message = f"It is unclear which file counts: {_listed(candidates)}. Keep only one."
            return _note(module.id, "ambiguous-file", message)
        [(content, file)] = contents.items()
        name = _work_name(module, file)
        files, notes = self._companions(module, file)
        if file.path.name not in module.work_names:
            notes.append(_note(module.id, "renamed-file", f"{file.path} was graded as {name}."))
        return Work(shown(str(file.path)), name, files | {name: content}, notes)

    def _files_for(self, module: Module) -> list[File]:
        if not self.folder_per_module:
            return self.files
        inside = [file for file in self.files if file.path.parts[0] == module.id]
        return [file for file in inside if file.path.name not in NBGRADERS_OWN]

    def _without_stubs(self, module: Module, contents: dict[bytes, File]) -> dict[bytes, File]:
        begun = {
            content: file
            for content, file in contents.items()
            if not is_blank(self.course, module, content, file.path.suffix)
        }
        return begun or dict([contents.popitem()])

    def _why_absent(self, module: Module) -> Note:
        expected = f"There is no {module.file_name} or {module.import_name}.ipynb."
        others = [file for file in self._files_for(module) if not self._module_of(file)]
        if self.obstacles:
            return Note(module.id, "unreadable-file", f"{expected} {self.obstacles[0].message}")
        if not others:
            return Note(module.id, "missing-file", expected)
        # Beside the work of other modules, a stray file is more likely a helper than this one's.
        telling = (module.id.lower(), module.name.lower())
        alike = [file for file in others if any(word in file.path.name.lower() for word in telling)]
        if not alike and len(others) < len(self._files_for(module)):
            return Note(module.id, "missing-file", expected)
        others.sort(key=lambda file: file.path.suffix.lower() not in MEGABYTES)
        message = f"{expected} Found: {_listed(alike or others)}. If that is the work, rename it."
        return _note(module.id, "misnamed-file", message)

    def _module_of(self, file: File) -> Module | None:
        return next((each for each in self.course.modules if _work_name(each, file)), None)

    def _companions(self, module: Module, main: File) -> tuple[dict[str, bytes], list[Note]]:
        """Gather what the work may import: Python files beside it or below, and earlier work."""
        folder = main.path.parent
        named: dict[str, list[File]] = {}
        for file in self._files_for(module):
            if folder in file.path.parents and (name := self._as_companion(module, file, main)):
                named.setdefault(name, []).append(file)
        files: dict[str, bytes] = {}
        left_out: list[File] = []
        room = MAX_COMPANION_MEGABYTES * MB
        for name, copies in sorted(named.items(), key=lambda item: item[0].count("/")):
            exact = [file for file in copies if file.path == folder / name] or copies
            try:
                if len(exact) > 1 or len(files) >= MAX_COMPANIONS or room < 0:
                    raise Unreadable
                files[name] = _read(exact[0])
                room -= len(files[name])
            except Unreadable:
                left_out += exact
        message = f"Left out, as unreadable, doubled or past a limit: {_listed(left_out)}."
        return files, [_note(module.id, "left-out", message)] if left_out else []

    def _as_companion(self, module: Module, file: File, main: File) -> str:
        inside = file.path.relative_to(main.path.parent)
        if owner := self._module_of(file):
            is_script = inside.suffix.lower() == ".py"
            wanted = owner in self.course.earlier(module) or (is_script and owner != module)
            return _work_name(owner, file) if wanted and len(inside.parts) == 1 else ""
        path = inside.with_name(original_name(inside.name))
        # Only such a name can be imported, and it is safe to write on any system.
        importable = all(part.isidentifier() for part in (*path.parent.parts, path.stem))
        is_short = len(str(path).encode()) < 200 if importable else False
        return str(path) if path.suffix == ".py" and is_short else ""


def _work_name(module: Module, file: File) -> str:
    """Give the name under which the file would be graded as this module, or none."""
    script, notebook, *_ = module.work_names
    name = original_name(file.path.name).lower()
    if name not in map(str.lower, module.work_names):
        return ""
    return script if name.endswith(".py") else notebook


def _without_the_course(files: list[File]) -> list[File]:
    """A clone of the course holds the solutions, under the very names of the work."""
    closed = {
        file.path.parents[1] / folder
        for file in files
        if file.path.parts[-2:] == MANIFEST.parts
        for folder in COURSE_FOLDERS
    }
    return [file for file in files if not closed or closed.isdisjoint(file.path.parents)]


def _read(file: File) -> bytes:
    return file.read(MEGABYTES[file.path.suffix.lower()])


def _listed(files: list[File], most: int = 4) -> str:
    names = ", ".join(shown(str(file.path), 100) for file in files[:most])
    return names + (f" and {len(files) - most} more" if len(files) > most else "")


def _note(module: str, id: str, message: str) -> Note:
    return Note(module, id, shown(message, 600))
