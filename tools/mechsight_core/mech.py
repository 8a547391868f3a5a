"""The adapter between a tool's `run` and a Mech, which discards a three-item tuple."""

import json
from collections.abc import Callable
from typing import Any

from mechsight_core.serve import Metadata, Reply, explain
from mechsight_core.settings import Settings

# result, prompt, transaction, counter_callback, used_params, api_keys
Slots = tuple[str, str, None, Any, Metadata, Any]


def for_mech(run: Callable[..., Reply]) -> Callable[..., Slots]:
    def run_on_mech(**kwargs: Any) -> Slots:
        keychain = kwargs.get("api_keys")
        try:
            settings = Settings(keychain, on_mech=True)
            result, prompt, metadata = run(**{**kwargs, "api_keys": settings})
            # Anything but plain JSON here would stop the whole agent, not only this request.
            metadata = json.loads(json.dumps(metadata, allow_nan=False))
        except Exception as error:  # noqa: BLE001 - some errors cannot be pickled, and hang a Mech
            result, prompt, metadata = explain(error), "", {"status": "error"}
        # The keychain, rotations included, replaces the Mech's own for every later request.
        return result, prompt, None, kwargs.get("counter_callback"), metadata, keychain

    return run_on_mech
