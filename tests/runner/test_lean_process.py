import subprocess
import sys

PROGRAM = """
import sys
from mechsight.lean_process import keep_lean
from mechsight_core.llm import shared_client
keep_lean()
client = shared_client()
assert "openai.types.batch" not in sys.modules

from openai.types import Batch
from openai.types.responses import Response
assert Batch.model_fields and Response.model_fields and client.embeddings and client.responses
"""


def test_the_sdks_other_endpoints_load_only_when_they_are_asked_for():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
