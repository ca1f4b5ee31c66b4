"""The result of an evaluation, and how two differ."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, computed_field


class Grade(BaseModel):
    """A model's opinion of one free-text answer. It never changes whether a case passes."""

    score: Literal[1, 2, 3, 4, 5]
    reason: str


class Case(BaseModel):
    """One message or scenario."""

    id: str
    category: str
    faults: list[str]
    critical: bool = False
    ms: float
    grades: list[Grade] = []


class Tally(BaseModel):
    """A group of cases in numbers."""

    total: int
    passed: int
    pass_rate: float | None
    critical: int
    p50_ms: float | None
    p95_ms: float | None
    mean_grade: float | None
    by_category: dict[str, str]

    @classmethod
    def of(cls, cases: Sequence[Case]) -> "Tally":
        """Count cases up."""
        sizes = Counter(case.category for case in cases)
        passes = Counter(case.category for case in cases if not case.faults)
        times = sorted(case.ms for case in cases)
        scores = [grade.score for case in cases for grade in case.grades]
        return cls(
            total=len(cases),
            passed=passes.total(),
            pass_rate=round(passes.total() / len(cases), 3) if cases else None,
            critical=sum(case.critical for case in cases),
            p50_ms=times[len(times) // 2] if times else None,
            p95_ms=times[len(times) * 95 // 100] if times else None,
            mean_grade=round(sum(scores) / len(scores), 2) if scores else None,
            by_category={name: f"{passes[name]}/{size}" for name, size in sorted(sizes.items())},
        )


class Comparison(BaseModel):
    """The cases that two runs share and that changed between them."""

    shared: int
    broken: list[str]
    mended: list[str]

    @property
    def dropped(self) -> bool:
        """Whether fewer of the shared cases pass than before."""
        return len(self.broken) > len(self.mended)


class Scorecard(BaseModel):
    """One run."""

    engine: str
    messages: list[Case]
    scenarios: list[Case]
    against_baseline: Comparison | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> dict[str, Tally]:
        """The totals."""
        return {"messages": Tally.of(self.messages), "scenarios": Tally.of(self.scenarios)}

    def compared_with(self, baseline: "Scorecard") -> Comparison:
        """What broke and what was mended since an earlier run."""
        before, now = baseline._passes(), self._passes()
        shared = [name for name in now if name in before]
        return Comparison(
            shared=len(shared),
            broken=[name for name in shared if before[name] and not now[name]],
            mended=[name for name in shared if now[name] and not before[name]],
        )

    def _passes(self) -> dict[str, bool]:
        return {case.id: not case.faults for case in (*self.messages, *self.scenarios)}
