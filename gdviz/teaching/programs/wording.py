"""A report in words."""

from gdviz.teaching.checking.verdict import NOT_CHECKED, Verdict
from gdviz.teaching.programs.report import Fix, Part, Report
from gdviz.teaching.programs.source import Source

NOTHING = (
    "gdviz found no cost function, gradient or descent in it. It knows them by names such as "
    "X, y, w, b, theta, cost and gradient"
)


def verdict_on(source: Source, report: Report, hint: bool = False) -> Verdict:
    """With `hint`, it gives the line and keeps the fix to itself."""
    parts = _telling(report.parts)
    wrong = [part for part in parts if part.status == "wrong"]
    details = [_part_line(part, source) for part in parts]
    if wrong:
        return _wrong(source, wrong, details, hint)
    open_ = [part for part in parts if part.status == "not checked"]
    descends = any(part.status == "right" and part.quantity == "update" for part in parts)
    slope_unknown = not descends and any(part.quantity != "cost" for part in open_)
    if slope_unknown or open_ == parts:
        why = report.trouble or (_reason(open_[0], source) if parts else NOTHING)
        lines = [f"Not checked: {why}.", *(details if len(parts) > 1 else [])]
        cell, line = source.place(open_[0].line) if open_ and open_[0].line else ("", None)
        return Verdict(False, None, NOT_CHECKED, "\n".join(lines), line=line, cell=cell or None)
    habits = [habit for part in parts for habit in part.conventions]
    headline = "Right, as far as gdviz could check it." if open_ else "Right."
    convention = "; ".join(dict.fromkeys(habits)) or None
    return Verdict(True, None, None, "\n".join([headline, *details]), convention=convention)


def _telling(parts: list[Part]) -> list[Part]:
    """Without a cost that a descent only passes on."""
    costs = [part for part in parts if part.quantity == "cost"]
    updating = {part.title for part in parts if part.quantity == "update"}
    own = any(part.title not in updating for part in costs)
    return [p for p in parts if not (own and p in costs and p.title in updating and not p.fixes)]


def _wrong(source: Source, wrong: list[Part], details: list[str], hint: bool) -> Verdict:
    fixes = [fix for part in wrong for fix in part.fixes]
    first = next((part for part in wrong if part.line), wrong[0])
    line = fixes[0].line if fixes else first.line
    lines = [*dict.fromkeys(_fix_line(fix, source, hint) for fix in fixes)]
    if not fixes:
        details = [one for one in details if one != f"{_subject(first)} is wrong."]
        where = f" Look at {_place(line, source)}." if line else ""
        lines = [f"{_subject(first)} is wrong.{where}"]
    elif not all(part.mended for part in wrong):
        lines.append("Something else is wrong too.")
    cell, number = source.place(line) if line else ("", None)
    error = "error" if first.stops else "unknown"
    return Verdict(
        False, None, fixes[0].mistake if fixes else error, "\n".join([*lines, *details]),
        line=number, cell=cell or None, fix=fixes[0].change if fixes and not hint else None,
    )  # fmt: skip


def _fix_line(fix: Fix, source: Source, hint: bool) -> str:
    place = _place(fix.line, source).replace("line", "Line", 1)
    return f"{place} has a mistake." if hint else f"{place}: {fix.change}. Reason: {fix.why}."


def _part_line(part: Part, source: Source) -> str:
    subject = _subject(part)
    if part.status == "right":
        convention = f", with {', '.join(part.conventions)}" if part.conventions else ""
        return f"{subject} is right for {part.model} regression{convention}. {part.detail}".strip()
    if part.status == "not checked":
        return f"{subject} was not checked: {_reason(part, source)}."
    if part.mended and not (part.fixes or part.detail):
        return f"{subject} will be right after that fix."
    return f"{subject} is wrong: {part.detail}." if part.detail else f"{subject} is wrong."


def _subject(part: Part) -> str:
    return f"The {part.quantity} in {part.title}"


def _reason(part: Part, source: Source) -> str:
    return f"{part.detail} ({_place(part.line, source)})" if part.line else part.detail


def _place(line: int, source: Source) -> str:
    cell, number = source.place(line)
    return f"line {number} of {cell}" if cell else f"line {number}"
