"""Data that ships with the code, whether installed or inlined in a packaged tool."""

import pkgutil


def read_data(package: str | None, name: str) -> str:
    """Pass `__package__`: a packaged tool keeps its modules under a private name."""
    data = pkgutil.get_data(package or "", name)
    if data is None:
        raise FileNotFoundError(name)
    return data.decode()
