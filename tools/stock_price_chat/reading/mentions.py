"""Where a turn names a company, without taking its ordinary words for names."""

import re
from collections.abc import Sequence

from mechsight_core.markets.catalog import WELL_KNOWN, catalog
from mechsight_core.markets.currencies import CODES
from mechsight_core.markets.directory import Match, look_up
from mechsight_core.markets.names import LEGAL_FORMS, core_of, is_english, key_of, words_of
from stock_price_chat.reading.pieces import Piece
from stock_price_chat.reading.vocabulary import tags

MOST_NAME_WORDS = 10
HOUSEHOLD_NAME = 400  # a rank: above it, "apple" or "visa" is a company even in lower case
NOT_IN_A_NAME = re.compile(r"[?;:()]")
EXCHANGE_INDICES = ("nasdaq", "tsx", "ftse")  # each names both a place and an index
LOOSE_ENDS = ("and", "as", "class", "of", "the", "&")


def company_at(text: str, words: Sequence[re.Match[str]], at: int) -> Piece | None:
    """The longest name or ticker that starts at word `at`."""
    start, found = words[at].start(), None
    if words[at][0].lower() in ("the", "and", "&"):
        return None
    for last in range(at, min(at + MOST_NAME_WORDS, len(words))):
        phrase = text[start : words[last].end()]
        if NOT_IN_A_NAME.search(phrase) or (" " in phrase and not may_grow(phrase)):
            break
        following = words[last + 1][0].lower() if last + 1 < len(words) else ""
        if ends_well(phrase, following) and (match := plausible_match(phrase)):
            found = Piece("company", phrase, start, words[last].end(), match)
    if found and at and words[at - 1][0].lower() == "the" and found.text.isupper():
        with_article = look_up(f"the {found.text}", typos=False)
        if with_article and with_article.how == "alias" and found.match != with_article:
            # The DOW is not Dow Inc.
            return Piece("company", f"the {found.text}", start, found.end, with_article)
    return found


def may_grow(phrase: str) -> bool:
    """Whether a name starts this way, or it is a currency pair. Most runs of words stop here."""
    words = words_of(phrase)
    if words[-1:] in (("a",), ("adr",)):
        words = words[:-1]
    is_pair = len(words) < 7 and any(word in CODES for word in words[:2])
    return is_pair or catalog().opens_a_name(key_of(core_of(words)))


def ends_well(phrase: str, following: str) -> bool:
    *others, last = phrase.split()
    if last == "a" and others:  # "Berkshire a share" against "Berkshire class a"
        return others[-1].lower() == "class" or following in ("shares", "stock")
    return last.lower() not in LOOSE_ENDS or (last == "AS" and bool(others))


def plausible_match(phrase: str) -> Match | None:
    words = re.findall(r"[^\W_]+", phrase.lower())
    ordinary = [word in tags() or word.isdigit() for word in words]
    if phrase.startswith(("$", "^")) and not phrase[1:2].isdigit():
        return look_up(phrase, typos=False)
    if len(words) == 1 and (ordinary[0] or words == ["3m"]) and words[0] not in EXCHANGE_INDICES:
        return None
    match = look_up(phrase, typos=False)
    if match is None or len(words) == 1 or match.how == "alias":
        return match
    if match.how in ("partial", "guess"):
        is_loose = ordinary[-1] and words[-1] not in LEGAL_FORMS
        return None if is_loose or re.search("[,!]", phrase) else match
    if all(ordinary) and match.how == "name":  # Best Buy, but not "so fi" or "one group"
        exact = core_of(words_of(match.listings[0].name)) == core_of(words_of(phrase))
        return match if exact and len(core_of(words_of(phrase))) > 1 else None
    return match


def is_well_known(match: Match) -> bool:
    entries = [catalog().tickers.get(listing.symbol) for listing in match.listings]
    return all(entry is None or entry.rank < WELL_KNOWN for entry in entries)


def is_plain(piece: Piece) -> bool:
    """Whether the piece could hardly be anything but a company."""
    match = piece.match
    if match is None or not match.is_sure:
        return False
    if piece.text.startswith("$") or (match.how == "ticker" and piece.text.isupper()):
        return True
    if is_english(piece.text) and piece.text.islower():
        return match.how in ("alias", "name") and is_household_name(match)
    return is_well_known(match) or (match.how == "name" and not is_english(piece.text))


def is_household_name(match: Match) -> bool:
    entry = catalog().tickers.get(match.listings[0].symbol)
    return match.how == "alias" or (entry is not None and entry.rank < HOUSEHOLD_NAME)
