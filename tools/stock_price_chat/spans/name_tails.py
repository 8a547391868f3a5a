"""What may follow a company's name without changing which share is meant.

Listings add a description ("American Depositary Shares"), and people mangle the legal form
("Incorp") or add a word ("Technologies"). `mentions` takes these into the company's span.
"""

import re

from mechsight_core.markets.names import GENERIC_WORDS, LEGAL_FORMS, is_english
from stock_price_chat.spans.vocabulary import tags

DESCRIPTIONS = (
    r"american(?: deposit[ao]ry(?: shares?| receipts?)?|(?! (?-i:[A-Z])))",
    r"(?:un)?sponsored|adss?|(?:ny|new york) registry shares|(?-i:REIT|New(?! [A-Z]))",
    r"p\.l\.c|n\.[av]|l\.p|s\.a(?:\. ?b)?(?:\.? de c\.v)?",
    r"\(?each (?:representing|represents) [^?]{1,60}?(?:shares?|stock)\)?",
    r"(?:class|series|cl) (?-i:A)",
    r"(?:new )?(?:common|ordinary|capital(?= stock)|(?:subordinate|limited) voting)"
    r"(?: stock| shares?| units)?",
    r"(?:shares )?of beneficial interest",
    r"(?:units )?representing limited partner(?:ship)? interests?|limited partnership(?: units)?",
    r"(?:no|\$[\d.]{1,8}) par value(?: per share)?|par value \$[\d.]{1,8}(?: per share)?",
    r"\((?:the|new|reit|holding company|de|md|nv|delaware|maryland|bermuda|ireland)\)",
)
DESCRIPTION = re.compile(rf"\.?,? (?:{'|'.join(DESCRIPTIONS)})(?!\w)", re.IGNORECASE)
NEXT_WORD = re.compile(r"\.?,? ([A-Za-z]+)\b")
LONG_FORMS = ("incorporated", "corporation", "company", "limited", "holdings")


def end_of_name(text: str, end: int, *, may_be_padded: bool) -> int:
    """Where the tail stops, of the name that stops at `end`."""
    while found := DESCRIPTION.match(text, end) or NEXT_WORD.match(text, end):
        if found.re is NEXT_WORD:
            is_padding = may_be_padded and found[1].lower() in GENERIC_WORDS
            if not (is_padding or is_legal_form(found[1])):
                break
        end = found.end()
    return end


def is_legal_form(word: str) -> bool:
    """Whole, cut short at either end, or misspelt."""
    lower = word.lower()
    if (
        (lower in tags() and word != "Holdings")
        or word.isupper()
        or (word.islower() and is_english(word))
    ):
        return False
    if lower in LEGAL_FORMS or lower in ("lt", "icn", "crop"):
        return len(lower) > 2 or word.istitle()
    if any(len(lower) > 2 and form.startswith(lower) for form in LONG_FORMS):
        return True
    if len(lower) < 6:
        return False
    from rapidfuzz.distance import OSA

    most = 1 if len(lower) < 9 else 2
    return any(form.endswith(lower) or OSA.distance(lower, form) <= most for form in LONG_FORMS)
