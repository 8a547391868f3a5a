"""The chat's own LoRA model. Importing this is quick: torch loads on the first question."""

from stock_price_chat.local.planner import at_hand, local_planner, model_sentence, preload

__all__ = ["at_hand", "local_planner", "model_sentence", "preload"]
