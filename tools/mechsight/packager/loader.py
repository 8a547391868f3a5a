"""The importer that is copied into each built package."""

import sys
from importlib.abc import SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader


class InlinedFiles(SourceLoader):
    """Serves modules and data from `files`, under a package name that only this build uses."""

    def __init__(self, build: str, files: dict[str, str]) -> None:
        self.build = build
        self.files = {f"{build}/{path}": text for path, text in files.items()}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        is_ours = name.partition(".")[0] == self.build and self.get_filename(name) in self.files
        return spec_from_loader(name, self) if is_ours else None

    def get_filename(self, name: str) -> str:
        stem = name.replace(".", "/")
        return f"{stem}.py" if f"{stem}.py" in self.files else f"{stem}/__init__.py"

    def get_data(self, path: str) -> bytes:
        # Python may have made the path absolute, or used the system's separator.
        inner = path.replace("\\", "/").rpartition(self.build)[2]
        return self.files[self.build + inner].encode()


def install(build: str, files: dict[str, str]) -> None:
    """A Mech runs this file for every request; modules, and so models, load once for a worker."""
    if not any(getattr(finder, "build", None) == build for finder in sys.meta_path):
        sys.meta_path.insert(0, InlinedFiles(build, files))
