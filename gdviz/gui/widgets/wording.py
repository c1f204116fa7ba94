"""Words that several parts of the window share."""

from collections.abc import Sequence
from string import ascii_uppercase

from gdviz.common.number_style import printed
from gdviz.data.design import Design
from gdviz.data.reading.hints import split_hint
from gdviz.engine.runs.trace import Trace
from gdviz.gui.state.state import State

MAX_NAMED = 3


def notes_text(notes: Sequence[str], instead: str) -> str:
    """The reader's notes. `instead` takes the place of their command-line hints."""
    parts = [split_hint(note) for note in notes]
    text = " ".join(message for message, _ in parts)
    return f"{text} {instead}" if any(hint for _, hint in parts) else text


def when(trace: Trace, cursor: int) -> tuple[str, str]:
    """Which iteration a result is from: as a column's header, and in full."""
    t = trace.at(cursor)
    if trace.status is None and cursor > t:
        return "so far", f"still running: iteration {t:,} so far"
    if trace.status is None or t < trace.last:
        return f"iteration {t:,}", f"at iteration {t:,}"
    if trace.status == "diverged":
        return "diverged", f"at the end of a run that diverged (iteration {t:,})"
    return "at the end", f"at the end of the run (iteration {t:,})"


def class_names(design: Design) -> list[str]:
    """To stand in a sentence, where a bare 0 or 1 would not be taken for a class."""
    prefix = "class " if design.target.kind == "number" else ""
    return [prefix + name if name[-1:].isdigit() else name for name in design.classes or ()]


def class_keys(classes: Sequence[str]) -> list[str]:
    """Short headers for classes. Names that are short already stay."""
    if max(map(len, classes)) <= 2:
        return list(classes)
    if len(classes) <= len(ascii_uppercase):
        return list(ascii_uppercase[: len(classes)])
    return [str(k + 1) for k in range(len(classes))]


def keyed(key: str, name: str) -> str:
    return name if key == name else f"{key}: {name}"


def moment_line(state: State) -> str:
    """The selected run's iteration, cost and first few parameters."""
    trace, t = state.results.trace, state.selected_t
    if state.hides("cost") or state.hides("equation"):
        return f"Iteration {t:,}."
    named = zip(trace.landscape.names[:MAX_NAMED], trace.path[t], strict=False)
    values = [f"cost J = {printed(trace.cost(t))}", *(f"{n} = {printed(v)}" for n, v in named)]
    more = ", …" if trace.path.shape[1] > MAX_NAMED else "."
    return f"Iteration {t:,}: {', '.join(values)}{more}"
