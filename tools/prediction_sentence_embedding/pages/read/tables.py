"""A table of data as rows of text, with every cell under its own column."""

from collections.abc import Callable, Iterator
from itertools import islice, takewhile, zip_longest

from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.page import MOST_TEXT_CHARS
from prediction_sentence_embedding.pages.shapes import CELL_GAP, EMPTY_CELL

MOST_COLUMNS = 60
MOST_CELL_CHARS = 300  # a table with longer cells and no header is laying out the page
MOST_HEADER_ROWS = 3
MOST_REPEATED_CHARS = 40  # a longer cell is written once, however many columns it spans
ROW_GROUPS = ("thead", "tbody", "tfoot")

Row = tuple[HtmlElement, list[HtmlElement]]  # with its cells


def table_rows(table: HtmlElement, read: Callable[[HtmlElement], str]) -> list[str]:
    """No rows if the table only lays out the page."""
    rows = [(row, _cells(row)) for row in _own_rows(table)]
    filled = [row for row in rows if row[1]]
    header_rows = sum(1 for _ in takewhile(_is_header, filled[:-1]))
    names_columns = any(cells[1:] for _, cells in filled[:header_rows])
    of_layout = ("h1",) if names_columns else ("h1", "table")
    if next(table.iterdescendants(*of_layout), None) is not None:
        return []
    texts = {cell: read(cell).replace("|", "/") for _, cells in rows for cell in cells}
    is_wordy = any(len(text) > MOST_CELL_CHARS for text in texts.values())
    if not any(len(cells) > 1 for _, cells in rows) or (is_wordy and not header_rows):
        return []
    grid = _spread(rows, texts)
    # A row of one cell is a title, and the rows that name the columns follow it.
    titles = sum(1 for _ in takewhile(lambda row: len(row) == 1, grid[:header_rows]))
    if 1 < header_rows - titles <= MOST_HEADER_ROWS:
        columns = zip_longest(*grid[titles:header_rows], fillvalue="")
        grid[titles:header_rows] = [[" ".join(dict.fromkeys(each)).strip() for each in columns]]
    grid = _in_use(grid)
    if not any(row[1:] for row in grid):
        return []
    return [CELL_GAP.join(cell or EMPTY_CELL for cell in row) for row in grid if any(row)]


def _own_rows(box: HtmlElement) -> Iterator[HtmlElement]:
    for child in box:
        if child.tag == "tr":
            yield child
        if child.tag != "table":
            yield from _own_rows(child)


def _cells(row: HtmlElement) -> list[HtmlElement]:
    return list(islice(row.iterchildren("th", "td"), MOST_COLUMNS))


def _is_header(row: Row) -> bool:
    element, cells = row
    return element.getparent().tag == "thead" or all(
        cell.tag == "th" or not (len(cell) or (cell.text or "").strip()) for cell in cells
    )


def _spread(rows: list[Row], texts: dict[HtmlElement, str]) -> list[list[str]]:
    """A cell is written in each row and column that it spans."""
    grid: list[list[str]] = []
    above: dict[int, tuple[str, int]] = {}  # by column: the text, and the last row that it covers
    size = 0
    for number, (row, cells) in enumerate(rows):
        if row.getparent().tag in ROW_GROUPS and row.getprevious() is None:
            above.clear()  # no span reaches from one group into the next
        if not cells:  # it still counts towards the spans above it
            continue
        placed = {column: text for column, (text, last) in above.items() if last >= number}
        if len(cells) == 1 and not placed:
            grid.append([texts[cells[0]]])
            continue
        column = 0
        for cell in cells:
            text, last = texts[cell], number + _span(cell, "rowspan", len(rows)) - 1
            for _ in range(_span(cell, "colspan", 1)):
                while column in placed:
                    column += 1
                if column >= MOST_COLUMNS:
                    break
                placed[column], above[column] = text, (text[:MOST_CELL_CHARS], last)
                text = text if len(text) <= MOST_REPEATED_CHARS else ""
        grid.append([placed.get(at, "") for at in range(max(placed) + 1)])
        if (size := size + sum(len(text) + len(CELL_GAP) for text in grid[-1])) > MOST_TEXT_CHARS:
            break
    return grid


def _span(cell: HtmlElement, name: str, when_zero: int) -> int:
    value = cell.get(name, "").strip()[:4]
    return (int(value) or when_zero) if value.isdecimal() else 1


def _in_use(grid: list[list[str]]) -> list[list[str]]:
    """Without the columns that hold only pictures, and with short rows filled out."""
    wide = (row for row in grid if len(row) > 1)
    used = [at for at, column in enumerate(zip_longest(*wide)) if any(column)]
    return [[row[at] if at < len(row) else "" for at in used] if row[1:] else row for row in grid]
