"""Mech entry point of stock_price_chat."""

from mechsight_core.mech import for_mech
from stock_price_chat import ALLOWED_TOOLS, run

__all__ = ["ALLOWED_TOOLS", "run", "run_on_mech"]

run_on_mech = for_mech(run)
