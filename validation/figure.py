"""A measured figure beside its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    measured: float
    target: float
    tolerance: float

    def is_met(self) -> bool:
        return abs(self.measured - self.target) <= self.tolerance

    def row(self) -> str:
        verdict = "met" if self.is_met() else "**missed**"
        target = f"{self.target:.4g} ± {self.tolerance:.2g}" if self.target else f"≤ {self.tolerance:.3g}"
        return f"| {self.name} | {self.measured:.4g} | {target} | {verdict} |"
