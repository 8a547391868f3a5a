"""Mech entry point of prediction_sentence_embedding."""

from mechsight_core.mech import for_mech
from prediction_sentence_embedding import ALLOWED_TOOLS, run

__all__ = ["ALLOWED_TOOLS", "run", "run_on_mech"]

run_on_mech = for_mech(run)
