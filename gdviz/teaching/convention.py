"""The ways in which right code may differ from the manual's formulas."""

from dataclasses import dataclass

from gdviz.common.numbers import show


@dataclass(frozen=True)
class Convention:
    """Their cost or gradient is `factor` times the manual's, and m times more if it is `summed`."""

    factor: float = 1.0  # below 0 for an ascent
    summed: bool = False
    habits: tuple[str, ...] = ()  # other differences, which change no number

    def scale(self, m: int) -> float:
        return self.factor * (m if self.summed else 1)

    @property
    def differences(self) -> list[str]:
        size = abs(self.factor)
        differences = {
            "squared error without the ½": size == 2,
            f"a factor of {show(size)}": size not in (1, 2),
            "a sum over the rows in place of the mean": self.summed,
            "the opposite sign, for an ascent": self.factor < 0,
        }
        return [*(words for words, applies in differences.items() if applies), *self.habits]

    @property
    def words(self) -> str | None:
        return "; ".join(self.differences) or None

    @property
    def rate_words(self) -> str:
        """What α means under it."""
        times = [] if abs(self.factor) == 1 else [show(abs(self.factor))]
        if self.summed:
            times.append("m")
        return f"Your α does what {' × '.join(times)} × α does in gdviz." if times else ""


MANUAL = Convention()


def conventions(squared: bool) -> list[Convention]:
    """Of a cost, the manual's first. Only a squared error has a ½ to leave out."""
    factors = (1.0, 2.0) if squared else (1.0,)
    return [Convention(factor, summed) for summed in (False, True) for factor in factors]
