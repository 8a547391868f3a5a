"""Cut a turn into pieces: at each word, the longest company, date, sum or known phrase.

Companies come from `mentions`, dates from `mechsight_core.dates`, sums from `amounts` and phrases
from `vocabulary`. `typos` then mends what is left unknown, and `context` has the last word.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from mechsight_core.dates import period_ends
from mechsight_core.markets.catalog import catalog
from mechsight_core.markets.directory import look_up
from mechsight_core.markets.names import is_english
from stock_price_chat.reading.amounts import AMOUNT, is_plainly_money
from stock_price_chat.reading.context import in_context, is_listed
from stock_price_chat.reading.mentions import (
    company_at,
    is_initial,
    is_ordinary,
    is_well_known,
)
from stock_price_chat.reading.pieces import Piece, tagged
from stock_price_chat.reading.typos import with_misspelt_names, with_slips_mended
from stock_price_chat.reading.vocabulary import MOST_WORDS, WORD, tags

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
    if word.lower() == "3m":
        return True
    if not is_ordinary(word.lower()):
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
    return is_well_known(match) or (
        word.isupper() and before not in ("the", "a") and not is_shouted(text)
    )


def cut(text: str, words: Words, word_tickers: Collection[int]) -> list[Piece]:
    masked = WORD.sub(lambda w: "_" * len(w[0]) if w.start() in word_tickers else w[0], text)
    dates, word_ends = period_ends(masked), {word.end() for word in words}
    names = [company_at(text, words, at) for at in range(len(words))]
    sums = [next(iter(amount_at(text, word.start(), ())), None) for word in words]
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
            later = names[at + 1 : at + 9] + sums[at + 1 : at + 2]
            known = [piece for piece in known if not cuts_a_name(piece, later)]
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
    """As "of Sun" would, in "the price of Sun Life", or "of 2000" in "of 2000 euros"."""
    return any(
        name.start < piece.end < name.start + len(name.text)
        and (piece.tag == "date" or name.text.istitle())
        for name in filter(None, later_names)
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
