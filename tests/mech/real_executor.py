"""Deliver requests through mech-server's own executor, with only the chain and IPFS left out.

Usage: python -I real_executor.py DIST < {"api_keys": ..., "requests": [...]}
"""

import json
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

from packages.valory.skills.task_execution.behaviours import TaskExecutionBehaviour
from packages.valory.skills.task_execution.utils.apis import KeyChain

MECH = "0x" + "1" * 40


def start_executor(dist, api_keys):
    context = MagicMock(shared_state={})
    context.params.task_deadline = 120
    context.params.mech_to_config = {MECH: SimpleNamespace(is_marketplace_mech=True)}
    executor = TaskExecutionBehaviour(name="executor", skill_context=context)
    executor._keychain = KeyChain(api_keys)
    executor.send_message = MagicMock()
    executor._build_ipfs_store_file_req = MagicMock(return_value=(None, None))
    for tool, about in json.loads((dist / "metadata.json").read_text())["toolMetadata"].items():
        folder = dist / "packages/mechsight/customs" / about["name"]
        files = {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}
        executor._tools_to_package_hash[tool] = about["name"]
        executor._inflight_tool_req = tool
        executor._handle_get_tool(SimpleNamespace(files=files), None)
    return executor


def deliver(executor, request_id, request):
    executor._executing_task = {"requestId": request_id, "priorityMech": MECH}
    executor._handle_get_task(SimpleNamespace(files={"metadata.json": json.dumps(request)}), None)
    executor._handle_done_task(executor._get_executing_task_result())
    return json.loads(executor._build_ipfs_store_file_req.call_args.args[0][str(request_id)])


if __name__ == "__main__":
    if find_spec("mechsight_core"):
        sys.exit("Mechsight is installed here, so this would not show that packages stand alone.")
    job = json.load(sys.stdin)
    executor = start_executor(Path(sys.argv[1]), job["api_keys"])
    print(json.dumps([deliver(executor, n, each) for n, each in enumerate(job["requests"], 1)]))
