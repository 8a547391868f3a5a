"""Cut a turn into pieces: at each word, the longest company, date, sum or known phrase."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from mechsight_core.dates import period_ends
from mechsight_core.dates.words import MONTHS, WEEKDAYS
from mechsight_core.markets.catalog import catalog
from mechsight_core.markets.directory import look_up
from mechsight_core.markets.names import is_english
from mechsight_core.markets.venues import SUFFIXES
from stock_price_chat.reading.amounts import AMOUNT, is_plainly_money
from stock_price_chat.reading.mentions import (
    EXCHANGE_INDICES,
    company_at,
    is_household_name,
    is_initial,
    is_well_known,
)
from stock_price_chat.reading.pieces import Piece, tagged, tags_of
from stock_price_chat.reading.vocabulary import MOST_WORDS, WORD, respelled, respelled_filler, tags

Words = Sequence[re.Match[str]]

# Capitals that are tickers too, but in a question hardly ever mean the company.
NEVER_TICKERS = frozenset("I AM PM EOD USA UK US OK ETF FX VS BTW FYI TIA ASX LSE RN".split())
PHRASE_GAP = re.compile(r"[\s'’/-]*")


@lru_cache(maxsize=256)
def scan(turn: str) -> tuple[Piece, ...]:
    text = " ".join(turn.replace("’", "'").split())
    if is_shouted(text):
        # Capitals say nothing when every word has them, unless no other word is a company.
        quiet = scan(text.lower())
        if tagged(quiet, "company"):
            return quiet
    pieces = cut_with_word_tickers(text)
    if tagged(pieces, "unknown"):
        pieces = with_misspelt_names(text, pieces)
        if (mended := with_slips_mended(text, pieces)) != text:
            pieces = with_misspelt_names(mended, cut_with_word_tickers(mended))
    return tuple(in_context(pieces))


def is_shouted(text: str) -> bool:
    """Unlike "AAPL YTD", which has no other way to be written."""
    words = WORD.findall(text) if text.isupper() else []
    return sum(is_english(word) and word not in catalog().tickers for word in words) > 1


def cut_with_word_tickers(text: str) -> list[Piece]:
    """NOW and LOW are companies where no other is named, or where they stand in a list of them."""
    words = list(WORD.finditer(text))
    plain = cut(text, words, ())
    candidates = [w.start() for at, w in enumerate(words) if is_word_ticker(text, words, at)]
    names = [range(piece.start, piece.end) for piece in tagged(plain, "company")]
    if not (candidates := [at for at in candidates if not any(at in name for name in names)]):
        return plain
    pieces = cut(text, words, candidates)
    companies = [at for at, piece in enumerate(pieces) if piece.tag == "company"]
    kept = [pieces[at].start for at in companies if is_listed(pieces, at)]
    if not names:
        kept.append(candidates[0])
    return cut(text, words, set(kept) & set(candidates))


def is_word_ticker(text: str, words: Words, at: int) -> bool:
    word = words[at][0]
    before = words[at - 1][0].lower() if at else ""
    after = words[at + 1][0].lower() if at + 1 < len(words) else ""
    is_ordinary = word.lower() in tags() or word.lower() in MONTHS or word.lower() in WEEKDAYS
    if word.lower() == "3m":
        return True
    if not (is_ordinary or word.lower() == "now"):
        return False
    is_subject = before in ("", "of", "is", "s", "was") and after == "stock" and len(word) > 2
    if not is_subject and (before not in ("ticker", "symbol") or word in ("for", "is", "of")):
        opens_sentence = re.search(r"(^|[.?!] )$", text[: words[at].start()])
        is_article = word == "A" and opens_sentence and after not in ("", "stock", "price", "on")
        if not word.isupper() or word in NEVER_TICKERS or is_article or before == "class":
            return False
    match = look_up(f"${word}", typos=False)
    if match is None or match.how != "ticker" or is_initial(text, words[at]):
        return False
    return is_well_known(match) or (word.isupper() and before not in ("the", "a"))


def is_listed(pieces: Sequence[Piece], at: int) -> bool:
    """Whether the company at `at` is joined to another, or follows the word "ticker"."""

    def tag(index: int) -> str:
        return pieces[index].tag if 0 <= index < len(pieces) else ""

    def joined(step: int) -> bool:
        if tag(at + step) == "company":
            in_a_row = tag(at + 2 * step) == "company" or tag(at - step) == "company"
            return "," in pieces[max(at, at + step)].before or in_a_row
        return tag(at + step) in ("and", "compare") and tag(at + 2 * step) == "company"

    is_after_exchange = at > 0 and pieces[at - 1].lower in SUFFIXES and ":" in pieces[at].before
    return tag(at - 1) == "symbol" or is_after_exchange or joined(-1) or joined(1)


def cut(text: str, words: Words, word_tickers: Collection[int]) -> list[Piece]:
    masked = WORD.sub(lambda w: "_" * len(w[0]) if w.start() in word_tickers else w[0], text)
    dates, word_ends = period_ends(masked), {word.end() for word in words}
    names = [company_at(text, words, at) for at in range(len(words))]
    pieces: list[Piece] = []
    for at, word in enumerate(words):
        start, done = word.start(), pieces[-1].end if pieces else 0
        if start < done:
            continue
        if start in word_tickers:
            ticker = word[0].upper()
            found = [Piece("company", ticker, start, word.end(), look_up(ticker))]
        else:
            ends = [end for end in dates.get(start, ()) if end in word_ends or text[end - 1] == ")"]
            known = phrases_at(masked, words, at)
            known += [Piece("date", text[start:end], start, end) for end in ends]
            known = [piece for piece in known if not cuts_a_name(piece, names[at + 1 : at + 9])]
            name = list(filter(None, [names[at]]))
            # Of two that are equally long, the earlier in this list wins.
            found = [
                *amount_at(text, start, pieces),
                *(name + known if word[0].isupper() else known + name),
                Piece("unknown", word[0], start, word.end()),
            ]
        pieces.append(replace(max(found, key=lambda piece: piece.end), before=text[done:start]))
    return pieces


def cuts_a_name(piece: Piece, later_names: Sequence[Piece | None]) -> bool:
    """As "of Sun" would, in "the price of Sun Life"."""
    return any(
        name and name.start < piece.end < name.end and (piece.tag == "date" or name.text.istitle())
        for name in later_names
    )


def amount_at(text: str, start: int, earlier: Sequence[Piece]) -> list[Piece]:
    if not (found := AMOUNT.match(text, start)):
        return []
    after_verb = bool(earlier) and earlier[-1].tag == "invest"
    is_placed = re.match(r" (in|into|invested|worth|of|on)\b", text[found.end() :])
    is_year = re.fullmatch(r"19\d\d|20(?!00)\d\d", found[0])
    is_bare_sum = (
        found["digits"] and is_placed and not is_year and (after_verb or len(found[0]) > 2)
    )
    is_months = re.fullmatch(r"\d+m", found[0], re.IGNORECASE) and not is_placed
    if (is_plainly_money(found) and not is_months) or is_bare_sum:
        return [Piece("amount", found[0], start, found.end())]
    return []


def phrases_at(text: str, words: Words, at: int) -> list[Piece]:
    start, found, phrase = words[at].start(), [], ""
    for index in range(at, min(at + MOST_WORDS, len(words))):
        word = words[index]
        if index > at and not PHRASE_GAP.fullmatch(text, words[index - 1].end(), word.start()):
            break
        phrase = f"{phrase} {text[word.start() : word.end()].lower()}".lstrip()
        if tag := tags().get(phrase):
            found.append(Piece(tag, text[start : word.end()], start, word.end()))
    return found


def with_slips_mended(text: str, pieces: Sequence[Piece]) -> str:
    for piece in reversed(tagged(pieces, "unknown")):
        is_in_a_list = re.search(r"(\b(and|or|vs)\W*|, )$", text[: piece.start])
        may_be_filler = tagged(pieces, "company") and not is_in_a_list
        if word := respelled(piece.text) or (may_be_filler and respelled_filler(piece.text)):
            text = text[: piece.start] + word + text[piece.end :]
    return text


def with_misspelt_names(text: str, pieces: list[Piece]) -> list[Piece]:
    """Try each unknown word as a typo, with as many of its neighbours as make a name."""
    pieces, at = list(pieces), 0
    while at < len(pieces):
        if pieces[at].tag == "unknown" and len(pieces[at].text) > 3:
            runs = [
                (first, last)
                for first in range(max(0, at - 2), at + 1)
                for last in range(at + 1, min(at + 3, len(pieces)) + 1)
            ]
            for first, last in sorted(runs, key=lambda run: run[0] - run[1]):
                if name := misspelt_name(text, pieces[first:last]):
                    pieces[first:last], at = [name], first
                    break
        at += 1
    return pieces


def misspelt_name(text: str, run: Sequence[Piece]) -> Piece | None:
    is_share_class = len(run) > 1 and run[-1].lower in ("a", "b", "c") and run[-2].lower == "class"
    edges = tags_of(run[:1] if is_share_class else (run[0], run[-1]))
    if edges - {"unknown", "company", "venue"} or tagged(run, "date", "amount"):
        return None
    if any("," in piece.before for piece in run[1:]) or (len(run) == 1 and respelled(run[0].text)):
        return None
    phrase = text[run[0].start : run[-1].end]
    match = look_up(phrase)
    if match is None or match.how != "typo":
        return None
    if len(run) == 1 and not is_household_name(match) and respelled_filler(phrase):
        return None
    return Piece("company", phrase, run[0].start, run[-1].end, match, run[0].before)


def in_context(pieces: list[Piece]) -> list[Piece]:
    """Retag the words whose meaning depends on what else the turn holds."""
    pieces = list(pieces)
    named = [piece for piece in tagged(pieces, "company") if piece.lower not in SUFFIXES]
    for at, piece in enumerate(pieces):
        before = " ".join(earlier.lower for earlier in pieces[max(0, at - 2) : at])
        after = pieces[at + 1] if at + 1 < len(pieces) else Piece("", "", 0, 0)
        if piece.tag in ("company", "venue") and piece.lower in SUFFIXES:
            is_place = re.search(r"\b(on|in)( the)?$", before) or ":" in after.before
            if named and (is_place or after.lower in ("listed", "listing")):
                pieces[at] = replace(piece, tag="venue", match=None)
            elif piece.lower in EXCHANGE_INDICES:
                pieces[at] = replace(piece, tag="company", match=look_up(piece.lower))
        elif piece.lower == "now" and piece.tag == "date" and opens_a_request(pieces, at):
            pieces[at] = replace(piece, tag="again")
        elif (
            piece.tag == "unknown"
            and is_english(piece.text)
            and (ticker := look_up(f"${piece.text}", typos=False))
        ):
            listed = [*pieces[:at], replace(piece, tag="company", match=ticker), *pieces[at + 1 :]]
            if ticker.how == "ticker" and is_well_known(ticker) and is_listed(listed, at):
                pieces[at] = listed[at]  # "cat vs deere"
        elif piece.lower in ("1", "one") and after.tag in ("company", "currency"):
            pieces[at] = replace(piece, tag="filler")
    return pieces


def opens_a_request(pieces: Sequence[Piece], at: int) -> bool:
    """As in "OK, now do Tesla"."""
    is_first = tags_of(pieces[:at]) <= {"filler", "and"} and not any(
        piece.lower in ("it", "what", "how") for piece in pieces[:at]
    )
    return is_first and bool(tags_of(pieces[at + 1 :]) - {"filler", "present"})
