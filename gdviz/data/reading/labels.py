"""A column of labels, with spellings that differ only in letter case made one."""

import numpy as np

from gdviz.common.arrays import Indices
from gdviz.common.errors import listing
from gdviz.data.frames import pl
from gdviz.data.reading.distinct import distinct, in_order, runs
from gdviz.data.reading.hints import KEEP_CASE

# Short codes such as AA, Aa and aa mean something by their case.
_WORD = r"\p{L}{3}|^(?i:no)$"
# What a spreadsheet, or our own CSV writer, puts before text that would pass for a formula.
APOSTROPHE = r"^'('*(?:[=+\-@]|[#%/].))"


def code_labels(
    name: str, texts: pl.Series, counts: Indices, keep_case: bool, notes: list[str]
) -> tuple[Indices, tuple[str, ...]]:
    """The code of each text, and the levels. The commonest spelling stands for all."""
    texts, which = distinct(texts)
    odd = ((texts.str.len_bytes() > texts.str.len_chars()) | texts.str.starts_with("'")).arg_true()
    tidied = texts.gather(odd).str.replace(APOSTROPHE, "$1").str.normalize("NFC")
    labels = texts.clone().scatter(odd, tidied) if len(odd) else texts
    order, ordered = in_order(folded := labels.str.to_lowercase())
    firsts, codes = runs(ordered, order)
    if not firsts.all():
        keys = folded.zip_with(labels.str.contains(_WORD) & (not keep_case), labels)
        rarity = -np.bincount(which, counts)
        ranks = pl.DataFrame({"folded": folded, "key": keys, "rarity": rarity, "label": labels})
        order = ranks.select(pl.arg_sort_by(ranks.columns)).to_series().to_numpy()
        firsts, codes = runs(keys.gather(order), order)
    levels = tuple(labels.gather(order[firsts]).to_list())
    if merged := order[~firsts].tolist():
        pairs = listing(merged, 4, lambda at: f"“{labels[at]}” as “{levels[codes[at]]}”")
        notes.append(
            f"In “{name}”, capital and small letters count as the same: {pairs}. {KEEP_CASE}"
        )
    return codes[which], levels
