"""One probability from one source: the shape in which everything reaches the pooling."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Role = Literal["model", "specialist", "base_rate"]


@dataclass(frozen=True, slots=True)
class Estimate:
    source: str  # a model's name, or a specialist's
    role: Role
    p_yes: float
    trust: float = 1.0  # from 0 to 1
    note: str = ""  # a specialist's finding, in words for the model
    details: Mapping[str, Any] = field(default_factory=dict)  # for the metadata
