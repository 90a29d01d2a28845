"""The arrow-key path, on a real pseudo-terminal read by a terminal emulator."""

import os

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
pexpect = pytest.importorskip("pexpect")
pyte = pytest.importorskip("pyte")

DOWN, LEFT, ENTER, CTRL_C = "\x1b[B", "\x1b[D", "\r", "\x03"
ROWS, COLUMNS = 200, 50


class Terminal:
    def __init__(self, room, *words):
        self.screen = pyte.Screen(COLUMNS, ROWS)
        self.stream = pyte.Stream(self.screen)
        self.process = pexpect.spawn(
            room.words[0],
            [*room.words[1:], *words],
            cwd=room.workspace,
            env=room.env | {"TERM": "xterm"},
            dimensions=(ROWS, COLUMNS),
            encoding="utf-8",
        )
        self.screen.write_process_input = self.process.send

    @property
    def text(self):
        return " ".join(" ".join(self.screen.display).split())

    def when(self, shown, keys=""):
        """Wait for a text, then press keys."""
        while shown not in self.text:
            try:
                self.stream.feed(self.process.read_nonblocking(65536, timeout=60))
            except (pexpect.EOF, pexpect.TIMEOUT):
                pytest.fail(f"{shown!r} is not in: {self.text}")
        self.process.send(keys)

    def status(self):
        self.process.expect(pexpect.EOF, timeout=60)
        return self.process.wait()


@pytest.fixture
def start(room):
    terminals = []

    def start(*words):
        terminals.append(Terminal(room, "quiz", "1", "--seed", "1", *words))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.process.close(force=True)


def test_every_type_can_be_answered_with_the_keys(start):
    terminal = start()
    terminal.when("» A. It divides", DOWN + ENTER)
    terminal.when("○ A. x + 1", ENTER)
    terminal.when("Tick at least one", f"{DOWN} {DOWN} {ENTER}")
    terminal.when("» True", DOWN + ENTER)
    terminal.when("within 1%. Answer:", f"0,15{LEFT}2{ENTER}")
    terminal.when("(3, 5). Answer:", f"2x6x6{ENTER}")
    terminal.when("? 1. vector by vector", ENTER)
    terminal.when("(start again)", DOWN + DOWN + ENTER)
    terminal.when("? 1. vector by vector", DOWN + ENTER)
    terminal.when("? 2. matrix by vector", DOWN + ENTER)
    terminal.when("? 3. matrix by matrix", ENTER)
    for place, letter in enumerate("bCa", start=1):
        terminal.when(f"Position {place}:", letter + ENTER)
    terminal.when("Score: 7/7")
    assert terminal.status() == 0


def test_a_letter_ticks_its_own_choice_only(room, start):
    terminal = start("--question", "linear-maps")
    terminal.when("○ A.", "acb" + "b" + ENTER)
    terminal.when("Score: 0/1")
    assert room.stored()["linear-maps"][0]["answer"] == "A C"


def test_a_long_choice_is_wrapped_and_not_cut(room, start):
    long = "Il somme sur le mauvais axe, ce qui donne un total par colonne et non par ligne."
    room.edit_quiz("Il somme sur le mauvais axe.", long)
    terminal = start("--lang", "fr")
    terminal.when("non par ligne.")
    assert f"B. {long}" in terminal.text


@pytest.mark.parametrize(
    ("second", "prompt"), [("linear-maps", "○ A."), ("unit-vector", "1%. Answer:")]
)
def test_ctrl_c_keeps_what_was_answered(room, start, second, prompt):
    terminal = start("--question", "sum-axis", "--question", second)
    terminal.when("» A.", "b" + ENTER)
    terminal.when(prompt, CTRL_C)
    terminal.when("Score: 1/2")
    assert terminal.status() == 130
    assert list(room.stored()) == ["sum-axis"]
