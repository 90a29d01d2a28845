"""Notice saves, and drop a grading that a newer save has made pointless."""

import threading
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue

import watchfiles

from grader_cli.errors import GradeError
from grader_cli.running.launchers import Launcher, Process, kill

QUIET_MILLISECONDS = 15  # an editor's save is a burst of events, and is over after this pause


class Superseded(Exception):
    """A newer save has come in."""


class InterruptibleLauncher:
    """Launches workers that another thread can end, so that a save cuts an endless loop short."""

    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher
        self.lock = threading.Lock()
        self.running: int | None = None
        self.interrupted = False

    def interrupt(self) -> None:
        with self.lock:
            self.interrupted = True
            if self.running:
                kill(self.running)

    def launch(self) -> Process:
        with self.lock:
            if self.interrupted:
                raise Superseded
            process = self.launcher.launch()
            self.running = process.pid

        def finish() -> int:
            with self.lock:
                self.running = None
            return process.finish()

        return replace(process, finish=finish)

    def close(self) -> None:
        self.launcher.close()


class Saves:
    """The names of the Python files saved in a folder. Watching the folder also sees renames."""

    def __init__(self, folder: Path, launcher: InterruptibleLauncher) -> None:
        self.launcher = launcher
        self.queue: SimpleQueue[str | Exception | None] = SimpleQueue()
        self.stop = threading.Event()
        self.thread = threading.Thread(target=self._watch, args=[folder], daemon=True)
        self.thread.start()
        self.wait()  # until the watch is in place, so that no save goes unseen

    def wait(self) -> list[str]:
        """Wait for a save, and give all that have come, the latest last."""
        events = [self.queue.get()]
        with self.launcher.lock:
            self.launcher.interrupted = False
        while not self.queue.empty():
            events.append(self.queue.get())
        for event in events:
            if isinstance(event, Exception):
                raise GradeError(f"Cannot watch the folder: {event}") from event
        return [event for event in events if isinstance(event, str)]

    def close(self) -> None:
        self.stop.set()
        self.thread.join()

    def _watch(self, folder: Path) -> None:
        def is_work(change: watchfiles.Change, path: str) -> bool:
            name = Path(path).name
            return name.endswith((".py", ".ipynb")) and not name.startswith(".")

        started = False
        try:
            for changes in watchfiles.watch(
                folder,
                watch_filter=is_work,
                step=QUIET_MILLISECONDS,
                recursive=False,
                stop_event=self.stop,
                rust_timeout=50,
                yield_on_timeout=True,
            ):
                if changes:
                    self.launcher.interrupt()
                for _, path in changes:
                    self.queue.put(Path(path).name)
                if not started:
                    started = True
                    self.queue.put(None)
        except Exception as error:
            self.queue.put(error)
