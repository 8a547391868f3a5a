"""Where a turn names a company, without taking its ordinary words for names.

The directory says what a phrase could name. This module says whether it does here (`company_at`,
for `scan`), and how far the planners can trust that (`is_plain`).
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from mechsight_core.dates import grammar
from mechsight_core.dates.words import MONTHS, WEEKDAYS
from mechsight_core.markets.catalog import WELL_KNOWN, catalog
from mechsight_core.markets.currencies import CODES
from mechsight_core.markets.directory import Match, is_issuer, look_up
from mechsight_core.markets.names import core_of, is_english, key_of, words_of
from stock_price_chat.spans.name_tails import end_of_name
from stock_price_chat.spans.span import Span, tagged, words_in
from stock_price_chat.spans.vocabulary import respelled, respelled_filler, tags

MOST_NAME_WORDS = 10
HOUSEHOLD_NAME = 400  # a rank: above it, "apple" or "visa" is a company even in lower case
NOT_IN_A_NAME = re.compile(r"[?;:]")
EXCHANGE_INDICES = ("nasdaq", "tsx", "ftse")  # each names both a place and an index
LOOSE_ENDS = ("and", "as", "class", "of", "the", "&")


def company_at(text: str, words: Sequence[re.Match[str]], at: int) -> Span | None:
    """The longest name or ticker that starts at word `at`."""
    start, found = words[at].start(), None
    is_contraction = len(words[at][0]) < 3 and text[start - 1 : start] == "'"  # "won't"
    if is_contraction or words[at][0].lower() in ("the", "and", "&"):
        return None
    for last in range(at, min(at + MOST_NAME_WORDS, len(words))):
        phrase = text[start : words[last].end()]
        if NOT_IN_A_NAME.search(phrase) or (" " in phrase and not may_grow(phrase)):
            break
        following = words[last + 1][0].lower() if last + 1 < len(words) else ""
        is_whole = last > at or not is_initial(text, words[at])
        if is_whole and ends_well(phrase, following) and (match := plausible_match(phrase)):
            end = end_of_name(text, words[last].end(), may_be_padded=may_be_padded(phrase, match))
            found = Span("company", phrase, start, end, match)
    if found and at and words[at - 1][0].lower() == "the" and found.text.isupper():
        with_article = look_up(f"the {found.text}", typos=False)
        if with_article and with_article.how == "alias" and found.match != with_article:
            # The DOW is not Dow Inc.
            return Span("company", f"the {found.text}", start, found.end, with_article)
    return found


def may_be_padded(phrase: str, match: Match) -> bool:
    """Delta Technologies or Toyota Industries would be another firm than the famous one."""
    if not match.is_sure:
        return False
    return " " in phrase or not (is_english(phrase) or is_household_name(match))


def is_initial(text: str, word: re.Match[str]) -> bool:
    """A letter of "L.P." or "U.S." is no ticker."""
    around = text[max(0, word.start() - 2) : word.end() + 2]
    return len(word[0]) == 1 and bool(re.search(r"\w\.\w", around))


def may_grow(phrase: str) -> bool:
    """Whether a name starts this way, or it is a currency pair. Most runs of words stop here."""
    words = words_of(phrase)
    if words and len(words[-1]) == 1:  # a class, or the start of "L.P."
        words = words[:-1]
    if words and is_issuer(words[0]):
        return True
    is_pair = len(words) < 7 and any(word in CODES for word in words[:2])
    return is_pair or catalog().opens_a_name(key_of(core_of(words)))


def ends_well(phrase: str, following: str) -> bool:
    *others, last = phrase.split()
    if last == "a" and others:  # "Berkshire a share" against "Berkshire class a"
        return others[-1].lower() == "class" or following in ("shares", "stock")
    return last.lower() not in LOOSE_ENDS or (last == "AS" and bool(others))


def plausible_match(phrase: str) -> Match | None:
    if phrase.endswith("'s") and is_ticker(phrase[:-2]):
        return None  # "GD's" is not GDS Holdings
    if phrase.startswith(("$", "^")) and not phrase[1:2].isdigit():
        return None if " " in phrase else look_up(phrase, typos=False)
    words = re.findall(r"[^\W_]+", phrase.lower())
    if len(words) == 1 and is_ordinary(words[0]) and words[0] not in EXCHANGE_INDICES:
        return None
    match = look_up(phrase, typos=False)
    if match is None or match.how == "alias":
        return match
    if len(words) == 1:
        is_obscure = phrase.islower() and not is_well_known(match)
        return None if is_obscure and (respelled(phrase) or respelled_filler(phrase)) else match
    return match if match.how == "ticker" or has_firm_edges(phrase, match) else None


def is_ticker(phrase: str) -> bool:
    match = look_up(phrase, typos=False)
    return match is not None and match.how == "ticker"


def is_ordinary(word: str) -> bool:
    """A word of a question or of a date, which is a company only given a cue."""
    is_of_a_date = word in grammar().words or word in MONTHS or word in WEEKDAYS or word == "3m"
    return is_of_a_date or word in tags() or word.isdigit()


def has_firm_edges(phrase: str, match: Match) -> bool:
    """Ordinary words may edge a name only as its own words: Best Buy, but not "EXEL on"."""
    words, name = words_of(phrase), words_of(match.listings[0].name)
    core = core_of(words)
    if match.how in ("partial", "guess") and (is_ordinary(core[-1]) or re.search("[,!]", phrase)):
        return False
    if len(core) == 1:
        return not is_ordinary(core[0]) or words == name or not phrase.split()[0].islower()
    names = [name, *(words_of(other) for other, _ in catalog().named(key_of(core)))]
    opens_well = not is_ordinary(core[0]) or any(core[0] == one[0] for one in names)
    closes_well = not is_ordinary(core[-1]) or any(core[-1] in one for one in names)
    closes_well = closes_well or len(core[-1]) == 1  # a share class
    return (opens_well and closes_well) or phrase.istitle()


def is_well_known(match: Match) -> bool:
    entries = [catalog().tickers.get(listing.symbol) for listing in match.listings]
    return all(entry is None or entry.rank < WELL_KNOWN for entry in entries)


def is_plain(span: Span) -> bool:
    """Whether the span could hardly be anything but a company."""
    match = span.match
    if match is None or not match.is_sure:
        return False
    if match.how == "typo":
        return is_household_name(match)
    if span.text.startswith("$") or (match.how == "ticker" and span.text.isupper()):
        return True
    if is_english(span.text) and span.text.islower():
        return match.how in ("alias", "name") and is_household_name(match)
    return is_well_known(match) or (match.how == "name" and not is_english(span.text))


def is_household_name(match: Match) -> bool:
    entry = catalog().tickers.get(match.listings[0].symbol)
    return match.how == "alias" or (entry is not None and entry.rank < HOUSEHOLD_NAME)


def distinct(companies: Sequence[Span]) -> list[Span]:
    """A name with its ticker is one company, and the ticker says which listing: Shell (SHEL.L)."""
    kept: list[Span] = []
    for span in companies:
        if kept and names_the_listing(kept[-1], span):
            kept[-1] = replace(span, before=kept[-1].before)
        elif not span.symbols or span.symbols not in [earlier.symbols for earlier in kept]:
            kept.append(span)
    return kept


def names_the_listing(name: Span, ticker: Span) -> bool:
    if not (name.match and ticker.match and ticker.match.how == "ticker"):
        return False
    if name.match.how == "ticker" or ticker.start - name.end > len(" stock (ticker: "):
        return False
    first_words = {listing.name.lower()[:4] for listing in name.match.listings}
    is_same_firm = ticker.match.listings[0].name.lower()[:4] in first_words
    return is_same_firm and ("(" in ticker.before or ":" in ticker.before)


def is_another_thing(spans: Sequence[Span], company: Span) -> bool:
    """A bitcoin ETF is not bitcoin, nor an oil company oil."""
    kind = company.match.listings[0].kind if company.match and company.match.listings else None
    following = [span for span in spans if span.start >= company.end][:2]
    words = words_in(takewhile(lambda span: span.tag in ("share", "filler"), following))
    if words & {"etf", "etfs", "fund"}:
        return kind not in ("etf", None)
    if "stocks" in words and company.text.islower() and len(tagged(spans, "company")) == 1:
        return kind != "stock" or company.symbols == (company.text.upper(),)  # "tech stocks"
    picks_one = tagged(spans, "which") or any(
        s.sets("stat", "highest", "lowest") and s.start < company.start for s in spans
    )
    if kind == "index" and ("stocks" in words or ("stock" in words and picks_one)):
        return True  # "the best Dow stock"
    if "futures" in words:
        return kind != "commodity"
    return kind == "commodity" and bool(words & {"company", "companies", "maker", "firm"})
