"""Messages name the command line's options. In the window those mean nothing."""

import re

from gdviz.engine.opening import READING

_READING_FLAG = "|".join(name.replace("_", "-") for name in (*READING, "no_header"))
_SENTENCE_END = re.compile(r"(?<=\.) ")


def without_flags(text: str, instead: str = "See File > Read with options.") -> str:
    """Drop the sentences that name an option. `instead` says where the reading options are."""
    sentences = _SENTENCE_END.split(text)
    kept = [one for one in sentences if not re.search(rf"--({_READING_FLAG}|positive)\b", one)]
    if not kept:
        return text
    return " ".join([*kept, instead] if re.search(rf"--({_READING_FLAG})\b", text) else kept)
