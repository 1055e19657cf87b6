"""A measured figure beside the experiment's, or beside the known answer."""

from dataclasses import dataclass

HEADING = "| Figure | Meniscus | Reference | Error |\n|---|---|---|---|"


@dataclass(frozen=True)
class Figure:
    """A reference of zero marks a figure that is itself an error, or that has only an upper bound."""

    name: str
    measured: float
    reference: float
    tolerance: float

    def is_within_tolerance(self) -> bool:
        return abs(self.measured - self.reference) <= self.tolerance

    def row(self) -> str:
        error = 100 * (self.measured / self.reference - 1) if self.reference else 0
        compared = f"{self.reference:.4g} | {error:+.1f} %".replace("-0.0 ", "+0.0 ") if self.reference else "|"
        return f"| {self.name} | {self.measured:.4g} | {compared} |"
