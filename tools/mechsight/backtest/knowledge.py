"""Whether a model may have read about the outcomes that it is asked to forecast."""

from collections.abc import Sequence
from datetime import date

from mechsight_core.models import family_of

# The last day of each model's knowledge, as its maker states it.
CUTOFFS = {"gpt-6-luna": date(2026, 5, 18)}


def knowledge_warning(model: str, days: Sequence[date], stated_cutoff: date | None) -> str | None:
    cutoff = stated_cutoff or CUTOFFS.get(family_of(model))
    if cutoff is None:
        return (
            f"The knowledge cut-off of {model} is not known. If it is after {min(days)}, the "
            "model may remember outcomes, and these scores flatter it. State it with --cutoff."
        )
    if not (early := sum(day <= cutoff for day in days)):
        return None
    return (
        f"The knowledge of {model} reaches {cutoff}, past the dates of {early:,} of {len(days):,} "
        "questions. It may remember their outcomes, so these scores may flatter it."
    )
