"""Runs requests one at a time in a worker process, and builds deliveries as a Mech does."""

import json
import multiprocessing
import os
import sys
import threading
import time
from concurrent import futures
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from pebble import ProcessExpired, ProcessPool

from mechsight.jsonl import Line, Row
from mechsight.registry import Component, read_components, read_hashes
from mechsight.runner.costs import CostCounter
from mechsight.runner.inbox import Incoming
from mechsight_core.errors import BadRequest, ServiceError, ToolError, quoted
from mechsight_core.keychain import KeyChain
from mechsight_core.mech import Slots
from mechsight_core.request import MOST_PROMPT_BYTES

MOST_REQUEST_BYTES = 1_048_576
FAILED = "Invalid response"  # all that a Mech tells the requester


@dataclass(frozen=True, slots=True)
class Outcome:
    delivery: Row
    problem: str = ""  # for the operator: why the request got no answer


def has_failed(delivery: Row) -> bool:
    """A refusal or a question back is an answer; an error is not."""
    match delivery:
        case {"metadata": {"params": dict(params)}}:
            return params.get("status") == "error"
    return True


class LocalMech:
    """Close it when done, to end the worker."""

    def __init__(self, registry: Path, keychain: KeyChain, deadline_s: float) -> None:
        components = read_components(registry)
        self._tools = {tool: component for component in components for tool in component.tools()}
        self._hashes = read_hashes(registry)
        self._keychain = keychain
        self._deadline_s = deadline_s
        self._pool = ProcessPool(max_workers=1, initializer=_start_worker)

    def close(self) -> None:
        self._pool.stop()
        self._pool.join()

    def deliver(self, request: Incoming) -> Outcome:
        tool = (request.line.row or {}).get("tool")
        delivery: Row = {
            "schema_version": "2.0",
            "requestId": request.id,
            "result": FAILED,
            "tool": tool if isinstance(tool, str) else None,
        }
        try:
            delivery |= self._answer(request.line)
            problem = delivery["result"] if has_failed(delivery) else ""
        except ToolError as error:
            problem = str(error)
        delivery["executed_at"] = datetime.now(timezone.utc).isoformat().replace("+00:00", "Z")
        return Outcome(delivery, problem)

    def _answer(self, line: Line) -> Row:
        tool = self._checked_tool(line)
        component = self._tools[tool]
        started = time.perf_counter()
        result, prompt, _, costs, params, self._keychain = self._execute(component, line)
        return {
            "result": result,
            "prompt": prompt,
            "cost_dict": costs.cost_dict,
            "metadata": {
                "model": costs.actual_model,
                "tool": tool,
                "tool_hash": self._hashes.get(component.id),
                "execution_latency_ms": int((time.perf_counter() - started) * 1000),
                "params": params,
            },
            "is_offchain": False,
        }

    def _checked_tool(self, line: Line) -> str:
        if len(line.text.encode()) > MOST_REQUEST_BYTES:
            raise BadRequest(f"The request is over {MOST_REQUEST_BYTES:,} bytes. Shorten it.")
        if line.row is None:
            raise BadRequest('This is no JSON object. Write {"tool": "...", "prompt": "..."}.')
        tool, prompt = line.row.get("tool"), line.row.get("prompt")
        if not isinstance(tool, str) or not isinstance(prompt, str):
            raise BadRequest('A request needs "tool" and "prompt", in lower case, both as text.')
        if len(prompt.encode(errors="replace")) > MOST_PROMPT_BYTES:
            raise BadRequest(f"The prompt is over {MOST_PROMPT_BYTES:,} bytes. Shorten it.")
        if tool not in self._tools:
            raise BadRequest(f"No tool is called {quoted(tool)}. Use: {', '.join(self._tools)}.")
        return tool

    def _execute(self, component: Component, line: Line) -> Slots:
        # The request travels as text: a deeply nested one cannot be pickled.
        arguments = [component, json.dumps(line.row), self._keychain]
        try:
            slots: Slots = self._pool.schedule(_call, arguments, timeout=self._deadline_s).result()
        except futures.TimeoutError:
            text = f"No answer within {self._deadline_s:g} s. Raise --deadline or lower deadline_s."
            raise ServiceError(text) from None
        except ProcessExpired:
            raise ServiceError("The worker died. Check that it has enough memory.") from None
        except Exception as error:  # noqa: BLE001 - a package may raise anything
            raise ServiceError(f"The package raised {type(error).__name__}. Rebuild it.") from None
        return slots


def _call(component: Component, request: str, keychain: KeyChain) -> Any:
    trusted = {"api_keys": keychain, "counter_callback": CostCounter()}
    return component.load()[component.config["callable"]](**{**json.loads(request), **trusted})


def _start_worker() -> None:
    sys.stdout = sys.stderr  # stdout carries deliveries only
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A killed runner must not leave its worker behind, spending money."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
