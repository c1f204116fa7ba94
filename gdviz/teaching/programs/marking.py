"""Checks one program or a whole class's, and sums up."""

import csv
import os
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from gdviz.common.errors import InputError
from gdviz.common.numbers import count
from gdviz.common.progress import Cancelled, listening, report
from gdviz.common.writing import replacing
from gdviz.data.csv_writing import as_text
from gdviz.teaching.checking.verdict import Verdict
from gdviz.teaching.programs.report import Habits, Report
from gdviz.teaching.programs.sandbox import examine
from gdviz.teaching.programs.source import SUFFIXES, Source, read_source
from gdviz.teaching.programs.wording import verdict_on

MAX_PROGRAMS, MAX_AT_ONCE = 1000, 4
HEADERS = ("file", "verdict", "line", "mistake")


@dataclass(frozen=True, eq=False)
class Marked:
    path: Path
    source: Source
    verdict: Verdict
    habits: Habits | None

    @property
    def row(self) -> tuple[str, str, str, str]:
        """Under `HEADERS`."""
        verdict = self.verdict
        line = ", ".join(map(str, filter(None, (verdict.cell, verdict.line))))
        wrong = verdict.checked and not verdict.matches
        status = "wrong" if wrong else "right" if verdict.checked else "not checked"
        return str(self.path), status, line, (verdict.mistake or "") if wrong else ""


def programs_in(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for all the programs in it, at any depth, apart from hidden ones."""
    found = []
    for path in paths:
        inside = _visible_programs(path) if path.is_dir() else [path]
        if not inside:
            raise InputError(f"The folder {path} has no .py or .ipynb file.", "code")
        found += inside
    if len(found) > MAX_PROGRAMS:
        raise InputError(f"Up to {MAX_PROGRAMS:,} programs can be checked at once.", "code")
    return list(dict.fromkeys(found))


def _visible_programs(folder: Path) -> list[Path]:
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__", "venv"))]
        found += [Path(parent, n) for n in files if n.lower().endswith(SUFFIXES) and n[0] != "."]
        if len(found) > MAX_PROGRAMS:
            break
    return sorted(found)


def short_names(paths: list[Path]) -> list[str]:
    """Without the folders that they all share. Each student may have a folder with a hw1.py."""
    shared = set.intersection(*(set(path.parents) for path in paths))
    top = max(shared, key=lambda folder: len(folder.parts), default=None)
    return [str(path.relative_to(top) if top else path) for path in paths]


def mark(path: Path, hint: bool = False) -> Marked:
    try:
        answer = examine(source := read_source(path))
    except InputError as error:
        source, answer = Source(path.name, ()), Report(trouble=error.message.rstrip("."))
    return Marked(path, source, verdict_on(source, answer, hint), answer.habits)


def mark_all(paths: list[Path], hint: bool = False) -> list[Marked]:
    """Each has a process of its own, so that it can harm no other."""
    abandoned = Event()

    def still_wanted(_: float) -> None:
        if abandoned.is_set():
            raise Cancelled

    def work(path: Path) -> Marked:
        with listening(still_wanted):
            return mark(path, hint)

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_AT_ONCE), "gdviz-marking")
    try:
        jobs = [pool.submit(work, path) for path in paths]
        while waiting := wait(jobs, 0.05).not_done:
            report(1 - len(waiting) / len(jobs))
        return [job.result() for job in jobs]
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def summary(marked: Iterable[Marked]) -> str:
    rows = [one.row for one in marked]
    verdicts, mistakes = Counter(row[1] for row in rows), Counter(row[3] for row in rows if row[3])
    tally = ", ".join(f"{n:,} {what}" for what, n in verdicts.most_common())
    line = f"{count(len(rows), 'program')}: {tally}"
    commonest = ", ".join(f"{mistake} ({n:,})" for mistake, n in mistakes.most_common(3))
    return f"{line}. The commonest mistakes: {commonest}." if mistakes else f"{line}."


def write_gradebook(path: Path, marked: list[Marked]) -> None:
    rows = [(*one.row, one.verdict.message) for one in marked]
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL)
        writer.writerows(map(as_text, row) for row in [(*HEADERS, "message"), *rows])
