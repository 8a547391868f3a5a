"""Start and end the command line's process quickly.

Not for a Mech's worker, which starts once and shares its libraries with other tools.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

# The SDK's models of every other endpoint: some 500 modules, and most of its import time.
PUT_OFF = {"openai.types", "openai.types.responses", "openai.types.beta", "openai.resources"}


class _OnFirstName(SourceFileLoader):
    """Runs a package's `__init__` when a name is asked of it. Its modules import as usual."""

    def exec_module(self, module: ModuleType) -> None:
        run_init = super().exec_module

        def first_name(name: str) -> object:
            if name.startswith("_") and name != "__all__":
                raise AttributeError(name)
            vars(module).pop("__getattr__", None)
            run_init(module)
            return getattr(module, name)

        vars(module)["__getattr__"] = first_name


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in PUT_OFF else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _OnFirstName(name, spec.loader.path)
        return spec


def keep_lean() -> None:
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
        gc.set_threshold(50_000)  # imports make many objects and few cycles
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's spin idly from its import
        atexit.register(gc.freeze)  # or Python walks every library's objects as it ends
