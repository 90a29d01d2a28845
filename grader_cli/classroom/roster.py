"""Work out what kind of folder or download a class is, and which files are whose."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Literal

from grader_cli.classroom import files
from grader_cli.classroom.files import File, Unreadable
from grader_cli.classroom.names import LmsName, canvas_name, moodle_name
from grader_cli.classroom.store import GRADES, MARKER, REPORT
from grader_cli.classroom.text import shown
from grader_cli.errors import GradeError
from grader_cli.reading.copies import original_name

Layout = Literal["folders", "nbgrader", "canvas", "moodle"]
Listing = Callable[[], Iterable[File]]


@dataclass
class Student:
    name: str  # as the download has it
    lms_id: str = ""
    late: bool = False
    listings: list[Listing] = field(default_factory=list)
    id: str = ""  # unique in the class, and safe to print

    def files(self) -> list[File]:
        found = (file for listing in self.listings for file in listing())
        return sorted(found, key=lambda file: file.path)


@dataclass
class Roster:
    layout: Layout
    root: Path
    students: list[Student]
    strays: list[str] = field(default_factory=list)  # what belongs to no student

    def add(self, students: Iterable[Student]) -> None:
        """Add students, and give each of the class an id: their name, wherever that is unique."""
        self.students += students
        namesakes = Counter(_folded(student.name) for student in self.students)
        taken: set[str] = set()
        for student in sorted(self.students, key=lambda each: (each.name, each.lms_id)):
            name = shown(student.name) or "?"
            if namesakes[_folded(name)] > 1 and student.lms_id:
                name += f"_{student.lms_id}"
            student.id, number = name, 1
            while _folded(student.id) in taken:
                student.id = f"{name}~{(number := number + 1)}"
            taken.add(_folded(student.id))
        self.students.sort(key=lambda student: _folded(student.id))


@dataclass(frozen=True)
class _Item:
    """A file or a folder at the top of the download."""

    name: str
    content: File | Listing

    def listing(self, file_name: str = "") -> Listing:
        if not isinstance(self.content, File):
            return self.content
        file = replace(self.content, path=PurePosixPath(file_name or self.name))
        return lambda: [file]


@contextmanager
def open_roster(path: Path, out: Path, module_ids: Collection[str]) -> Iterator[Roster]:
    """The students' files can be read for as long as this is open."""
    with ExitStack() as stack:
        try:
            if course := _nbgrader_course(path):
                roster = _by_folder(course, _items_on_disk(course / "submitted", out))
                roster.layout = "nbgrader"
            elif path.is_dir():
                roster = _by_layout(path, _items_on_disk(path, out))
            else:
                archive = stack.enter_context(files.open_zip(path))
                zipped = files.zipped_files(archive, files.DOWNLOAD)
                roster = _by_layout(path, _unwrapped(_items_in(zipped), module_ids))
        except Unreadable as error:
            raise GradeError(f"{path} {shown(str(error))}. Nothing was graded.") from error
        except OSError as error:
            raise GradeError(f"Cannot read {error.filename}: {error.strerror}.") from error
        if not roster.students:
            found = f" It holds {', '.join(roster.strays[:3])}." if roster.strays else ""
            raise GradeError(
                f"There are no submissions in {path}.{found} Give a folder with a subfolder for "
                "each student, an nbgrader course, or a download from Canvas or Moodle."
            )
        roster.add([])
        yield roster


def _nbgrader_course(path: Path) -> Path | None:
    for root in (path, *([path.resolve().parent] if path.resolve().name == "submitted" else [])):
        if (root / "nbgrader_config.py").is_file() or (root / "gradebook.db").is_file():
            if not (root / "submitted").is_dir():
                raise GradeError(f"{root} has no submitted/ yet. Run `nbgrader collect` there.")
            return root
    return None


def _items_on_disk(folder: Path, out: Path) -> list[_Item]:
    items = []
    for path in sorted(folder.iterdir()):
        if files.is_clutter(path.name):
            continue
        if path.is_symlink() and path.is_dir():
            items.append(_Item(path.name, _refuse_link))
        elif not path.is_dir():
            items.append(_Item(path.name, files.on_disk(path, PurePosixPath(path.name))))
        elif path.resolve() != out.resolve() and not _is_earlier_output(path):
            items.append(_Item(path.name, partial(files.walk, path)))
    return items


def _is_earlier_output(folder: Path) -> bool:
    return all(os.path.lexists(folder / name) for name in (MARKER, REPORT, GRADES))


def _refuse_link() -> list[File]:
    raise Unreadable("is a link, and links are not followed")


def _items_in(zipped: Iterable[File]) -> list[_Item]:
    items = []
    folders: dict[str, list[File]] = defaultdict(list)
    for file in zipped:
        first, *rest = file.path.parts
        if rest:
            folders[first].append(File(PurePosixPath(*rest), file.open))
        else:
            items.append(_Item(first, file))
    return items + [_Item(name, inside.copy) for name, inside in folders.items()]


def _unwrapped(items: list[_Item], module_ids: Collection[str]) -> list[_Item]:
    """Look inside a zip's only folder, unless that is the folder of the only student."""
    if len(items) != 1 or isinstance(items[0].content, File) or moodle_name(items[0].name):
        return items
    inside = _items_in(items[0].content())
    is_work = any(item.name.lower().partition("_")[0] in module_ids for item in inside)
    return items if is_work else inside


def _by_layout(root: Path, items: list[_Item]) -> Roster:
    if any(moodle_name(item.name) for item in items):
        return _by_lms_name("moodle", root, items, moodle_name)
    loose = [item for item in items if isinstance(item.content, File)]
    if sum(bool(canvas_name(item.name)) for item in loose) > len(items) - len(loose):
        return _by_lms_name("canvas", root, items, canvas_name)
    return _by_folder(root, items)


def _by_lms_name(
    layout: Layout, root: Path, items: list[_Item], parse: Callable[[str], LmsName | None]
) -> Roster:
    students: dict[tuple[str, str], Student] = {}
    strays = []
    for item in items:
        if name := parse(item.name):
            student = students.setdefault((name.student, name.id), Student(name.student, name.id))
            student.late |= name.late
            student.listings.append(item.listing(name.file))
        else:
            strays.append(shown(item.name))
    return Roster(layout, root, list(students.values()), strays)


def _by_folder(root: Path, items: list[_Item]) -> Roster:
    # GitHub Classroom clones into SLUG-submissions/SLUG-LOGIN/.
    slug, is_classroom, _ = root.resolve().name.rpartition("-submissions")
    students: dict[str, Student] = {}
    strays = []
    for item in items:
        name = item.name
        if isinstance(item.content, File):
            if not original_name(name).endswith(".zip"):
                strays.append(shown(name))
                continue
            name = name[: -len(".zip")]
        name = name.removeprefix(f"{slug}-") if is_classroom else name
        students.setdefault(name, Student(name)).listings.append(item.listing())
    return Roster("folders", root, list(students.values()), strays)


def _folded(name: str) -> str:
    """Give one spelling for all the names that some file system takes for the same."""
    return unicodedata.normalize("NFC", shown(name)).casefold()
