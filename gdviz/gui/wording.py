"""Messages name the command line's options. In the window those mean nothing."""

import re

from gdviz.engine.opening import READING

_OPTIONS = "|".join(name.replace("_", "-") for name in (*READING, "no_header", "positive"))
_SENTENCE_END = re.compile(r"(?<=\.) ")


def without_flags(text: str, instead: str = "") -> str:
    """Drop the sentences that name an option. `instead` says where the window has it."""
    sentences = _SENTENCE_END.split(text)
    kept = [one for one in sentences if not re.search(rf"--({_OPTIONS})\b", one)]
    return " ".join([*kept, instead]).strip() if 0 < len(kept) < len(sentences) else text
