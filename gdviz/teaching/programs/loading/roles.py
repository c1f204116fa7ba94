"""What people mean by the names in their code."""

import re
from functools import cache

# Words that tell two variables of one role apart.
_FILLERS = re.compile(
    "self|my|the|tr|train(ing)?|test|val|valid|data|current|curr?|now|init(ial)?|in|start(ing)?|new"
    "|old|prev|next|final|best|batch|mini|arr(ay)?|mat(rix)?|vec(tor)?|values?|vals|list|set|norm"
    "|normali[sz]ed|scaled|std|true|actual|real|guess|tmp|temp|num|number|no|nb|of|max|total|i|np"
    "|shuffled|with|ones|aug(mented)?|term|param"
)
_ROLES = {
    "X": r"xs?|xb|xi|tx|xx|xbar|xbias|x(train|data|mat|arr|val)s?|features?|inputs?|design"
    r"|samples?|phi",
    "y": r"ys?|yi|y(train|data|mat|arr|val|true)s?|(class)?labels?|targets?|outputs?|y?onehot"
    r"|yenc(oded)?",
    "column": r"x\d",
    "table": r"points?|dataset|df|rows?|table|examples|datapoints|observations",
    "prediction": r"y?(hat|pred(icted|ictions?|icts?|s)?|probs?|probabilit(y|ies))|h|hx|yh"
    r"|hypothesis",
    "bias": r"b|bias(es)?|y?intercept|c",
    "weight": r"(ws?|wts?|weights?|slope|theta?s?|θ|betas?|coeff?s?|coefficients?)\d?|[abt]\d"
    r"|param(eter)?s?|line",
    "rate": r"alpha|alfa|α|lr|l|eta|η|gamma|(l|learn|learning)?rate|step(size|length)?"
    r"|learningstep",
    "iterations": r"n?(max|num)?(it|itrs?|iter\w*|epo[ck]\w*|steps|cycles|loops|rounds)",
    "penalty": r"l2|(l2)?(lambda\w*|lambd|lamb?da|lamb?|lmbda?|lmb|λ|reg|regular\w*|penalty)"
    r"|reg(lambda|strength|coef|rate|factor)",
    "batch": r"(mini)?batchsize|bs",
    "tolerance": r"tol|tolerance|ep|eps|epsilon|threshold|precision|stop(ping)?threshold",
    "rows": r"m|n?(size|length|len|count)|n(samples?|rows|examples|points|obs)|samplesize",
    "features": r"n(features?|dims?|inputs?|cols)|dim|d",
    "classes": r"n?class(es)?|nlabels",
    "flag": r"verbose|debug|print\w*|plot\w*|show\w*|display",
}
PARAMETERS = ("weight", "bias")
DATA = ("X", "y", "column", "table", "prediction")
COUNTS = ("rows", "features", "classes")

COST = re.compile(r"cost|loss|^j$|^j_|mse|squared?_?err|entropy|likelihood|objective|^sse$|^rss$")
SLOPE = re.compile(
    r"grad|deriv|slopes|(?<!forward_)propagat|backward|partial|^d[jl]?_?d?(w|b|theta)"
)
DESCENT = re.compile(r"descen|ascen|step|update|^_?fit|train|optimi[sz]|gd$|^gd|learn|regress")


def is_cost_name(name: str) -> bool:
    """Of a variable. A small j is an index."""
    return name != "j" and bool(COST.search(name.rpartition(".")[2].lower()))


def is_slope_name(name: str) -> bool:
    return bool(SLOPE.search(name.rpartition(".")[2].lower()))


def _words(name: str) -> list[str]:
    found = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W_]", name.rpartition(".")[2])
    return [word.lower() for word in found]


def stem(name: str) -> str:
    """Such as m for self.starting_m."""
    return "".join(word for word in _words(name) if not _FILLERS.fullmatch(word))


@cache
def role_of(name: str) -> str | None:
    if name.rpartition(".")[2] == "C":  # scikit-learn's penalty, and seldom an intercept
        return None
    words, plain = _words(name), stem(name)
    counted = f"n{plain}" if words[:1] in (["num"], ["number"], ["nb"]) else ""
    for spelling in ("".join(words), counted, plain):
        for role, pattern in _ROLES.items():
            if re.fullmatch(pattern, spelling):
                return role
    return "table" if {"data", "train", "training"} & set(words) and not plain else None


@cache
def bias_likeness(name: str) -> int:
    """2 where a parameter, or its slope, is surely the bias; 1 for θ₀; 0 for unknown; −1 for w."""
    plain = re.sub(r"[\W_]", "", name.rpartition(".")[2].lower())
    plain = re.sub(
        r"^(d[jl]?d|d|grad(ient)?|deriv(ative)?)|(grad(ient)?|deriv(ative)?)s?$", "", plain
    )
    role = role_of(name) or role_of(plain)
    if plain[-1:].isdigit():
        return int(plain.endswith("0"))
    return 2 if role == "bias" else -1 if role == "weight" or "m" in (plain, stem(name)) else 0


def resolve_by_context(slots: dict[str, str | None], moved: list[str], code: str) -> None:
    """Some names depend on the other names. `moved` are those that a loop changes."""
    present = set(slots.values())
    for name, role in slots.items():
        plain, now = stem(name), list(slots.values())
        is_slope = name in moved or ("bias" in present and "weight" not in now)
        if plain in ("m", "a", "k") and role not in DATA and is_slope:
            slots[name] = "weight"
        elif role is None and plain == "n":
            slots[name] = "features" if "rows" in now else "rows"
        elif role is None and f"range({name.lower()})" in code:
            slots[name] = "iterations"
        elif role is None:
            slots[name] = {"k": "classes", "a": "prediction"}.get(plain)
        elif role == "table" and "y" in present:
            slots[name] = None if "X" in present else "X"
        elif role == "rate" and plain in ("alpha", "l", "gamma") and now.count("rate") > 1:
            slots[name] = "penalty"
        elif role == "column" and now.count("column") == 1 and "X" not in present:
            slots[name] = "X"


def guess_by_order(
    slots: dict[str, str | None], own: dict[str, object], wants_parameters: bool
) -> bool:
    """Unknown names take the roles that are missing. Returns whether any of them is a guess."""
    numbers = {name for name, value in own.items() if isinstance(value, int | float | str)}
    unknown = [name for name, role in slots.items() if role is None and name not in numbers]
    covered_by = {
        "X": ("X", "table", "column", "prediction"),
        "y": ("y", "table"),
        "weight": (*PARAMETERS, "prediction"),
    }
    present = set(slots.values())
    missing = [role for role, others in covered_by.items() if present.isdisjoint(others)]
    wanted = [role for role in missing if role != "weight" or wants_parameters]
    slots |= dict(zip(unknown, wanted, strict=False))
    return any(slots[name] or name not in own for name in unknown)
