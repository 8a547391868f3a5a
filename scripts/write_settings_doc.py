"""Rewrite the tables in docs/settings.md from the code's table of settings."""

import re
from collections.abc import Iterator
from pathlib import Path

from mechsight_core.setting_table import GROUPS, Setting

PAGE = Path(__file__).parents[1] / "docs/settings.md"
TABLES = re.compile(r"(?s)(?<=<!-- settings -->\n).*(?=<!-- end -->)")


def row(setting: Setting) -> str:
    meaning = setting.meaning
    if setting.choices:
        meaning += f": {', '.join(f'`{choice}`' for choice in setting.choices)}"
    if setting.variable:
        meaning += f"; also `{setting.variable}`"
    default = f" (`{setting.default}`)" if setting.default else ""
    return f"| `{setting.name}`{default} | {meaning} |"


def tables() -> Iterator[str]:
    for title, settings in GROUPS.items():
        yield from (f"## {title}", "", "| Setting (default) | Meaning |", "|---|---|")
        yield from (*map(row, settings), "")


def page() -> str:
    return TABLES.sub(lambda _: "\n".join(tables()), PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
