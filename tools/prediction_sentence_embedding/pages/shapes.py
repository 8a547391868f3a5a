"""How a page's text shows its structure. Reading writes these forms and selection reads them.

They are Markdown's: "## Heading", "1. Item", "- Item", and "Cell | Cell" for a row.
"""

import re

from prediction_sentence_embedding.pages.dates import AGO
from prediction_sentence_embedding.pages.written_dates import (
    DIGIT,
    TIME_OF_DAY,
    WEEKDAY,
    names_month,
)

CELL_GAP = " | "
EMPTY_CELL = "–"
TABLE_END = "---"  # between two tables that nothing else parts
MOST_LABEL_CHARS = 80
MOST_STAMP_WORDS = 3  # besides the time: a zone, a writer's name

HEADING = re.compile(r"(#{1,6}) ")
ITEM = re.compile(r"(?:[-*•]|#?\d{1,4}[.)]|#\d{1,4}) ")
FIGURE_FIRST = re.compile(r"[^\w\s]{0,3}(?:[A-Z]{1,3}[$£€] ?)?\d")
SENTENCE_END = re.compile(r"""(?:[^\W\d]{2}|[\d%)])[.!?…]["'”’)]?$|[。！？]$""")
CALENDAR_WORD = re.compile(rf"\b{WEEKDAY}|\b(?:at|on|st|nd|rd|th|posted|updated?)\b", re.IGNORECASE)
LETTERS = re.compile(r"[^\W\d_]{2,}")
NUMERIC_DAY = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|^[012]\d\.[0-5]\d [A-Z]{3}")


def is_label(text: str) -> bool:
    """Short, and no sentence: it means little without the lines around it."""
    return len(text) <= MOST_LABEL_CHARS and not SENTENCE_END.search(text[-6:])


def is_stamp(text: str) -> bool:
    """A time or a day on a line of its own, such as heads an entry of a live blog."""
    if len(text) > MOST_LABEL_CHARS or not DIGIT.search(text):
        return False
    rest, clocks = TIME_OF_DAY.subn(" ", text)
    rest, agos = AGO.subn(" ", rest)
    words = LETTERS.findall(CALENDAR_WORD.sub(" ", rest))
    others = [word for word in words if not names_month(word)]
    if clocks or agos:
        return len(others) <= MOST_STAMP_WORDS and not SENTENCE_END.search(rest[-6:])
    is_day = bool(words or NUMERIC_DAY.search(text))
    return is_day and not others and CELL_GAP not in text and ": " not in text
