"""The shapes a hosted model must answer in. It writes the fields in order, so numbers come last."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, field_validator


class Queries(BaseModel):
    model_config = ConfigDict(extra="forbid")

    queries: list[str]


class Sample(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    base_rate: str
    reasoning: str
    rationale: str
    sources: list[str]
    evidence: Literal["decisive", "relevant", "background", "unrelated"]
    needs_search: bool
    queries: list[str]
    p_yes: float

    # Not a schema keyword: some servers reject those, and others ignore them.
    @field_validator("p_yes")
    @classmethod
    def _is_probability(cls, value: float) -> float:
        if not 0 <= value <= 1:
            raise ValueError("p_yes is not a probability")
        return value
