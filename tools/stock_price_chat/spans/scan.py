"""Cut a turn into spans: at each word, the longest company, date, sum or known phrase.

Companies come from `mentions`, dates from `mechsight_core.dates`, sums from `amounts` and phrases
from `vocabulary`. `typos` then mends what is left unknown, and `context` has the last word.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from mechsight_core.dates import date_phrases
from mechsight_core.markets.catalog import catalog
from mechsight_core.markets.directory import look_up
from mechsight_core.markets.names import is_english
from mechsight_core.markets.symbols import SYMBOL_TOKEN, spelt_symbol
from stock_price_chat.measures import lexicon
from stock_price_chat.spans.amounts import number_at
from stock_price_chat.spans.context import in_context, is_listed
from stock_price_chat.spans.mentions import (
    company_at,
    is_household_name,
    is_initial,
    is_ordinary,
    is_well_known,
)
from stock_price_chat.spans.span import Span, tagged
from stock_price_chat.spans.tags import NUMBER_TAGS
from stock_price_chat.spans.typos import with_misspelt_names, with_slips_mended
from stock_price_chat.spans.vocabulary import WORD, openings, tags

Words = Sequence[re.Match[str]]

# Capitals that are tickers too, but in a question hardly ever mean the company.
NEVER_TICKERS = frozenset("I AM PM EOD USA UK US OK ETF FX VS BTW FYI TIA ASX LSE RN".split())
PHRASE_GAP = re.compile(r"[\s'/-]*|\.")
# Spellings that run a number into a word, or leave a word out.
RESPELLINGS = (
    (re.compile(r"(?i)\b(sma|ema|dma|ma|rsi)(\d{1,3})\b"), r"\1 \2"),
    (re.compile(r"(?i)\b(\d{1,3})(sma|ema|dma|ma)\b"), r"\1 \2"),
    (re.compile(r"(?i)(?<=\d) ?/ ?(?=(day|week|wk|month|mo|quarter|year|yr|share|sh)\b)"), " per "),
    (re.compile(r"(?i)\bw/o\b"), "without "),
    (re.compile(r"(?i)\bw/"), "with "),
    (re.compile(r"(?<=%)\+"), " or more"),
    (re.compile(r"(?i)(?:#|\bno\.) ?of\b"), "number of"),
    (re.compile(r"(?<!\S)\(?[1-9]\)(?= [a-zA-Z\d])"), ","),
    (re.compile(r"(?i)\b(\d[\d,.]*)p\b"), r"\1 pence"),
    (re.compile(r"(?<=[a-z]{3})-wise\b"), ""),
    (re.compile(r"(?i)\bstart(?: date)?: ?(.{6,20}?)[.,;]? end(?: date)?: ?"), r"from \1 to "),
    (re.compile(r"(?i)\ball through(out)?\b"), "during"),
    (re.compile(r"±|\+/-"), ""),
    (re.compile(r"(?<![\w.])\.(?=\d)"), "0."),
    (re.compile(r"(?i)(?<![\w$])x(\d{1,6})\b|\b(\d{1,6})x(?= (?-i:[A-Z]))"), r"\1\2"),
    (re.compile("’"), "'"),
)
WEIGHTS = re.compile(r"(?<![\d/-])\d\d?(?:[/-]\d\d?){1,5}(?![\d/-])")
IS_COUNTED = re.compile(
    r"(?i) (shares|units|coins|(in|into|invested in|worth of) (?!q\d|\d|the (f|s|l)))"
)


def plain(turn: str) -> str:
    """The text whose words a span's `words` count."""
    for spelling, usual in RESPELLINGS:
        turn = spelling.sub(usual, turn)
    return " ".join(WEIGHTS.sub(as_percentages, turn).split())


def as_percentages(found: re.Match[str]) -> str:
    parts = re.split("[/-]", found[0])
    return (
        "% ".join(parts) + "%"
        if sum(map(int, parts)) == 100 and min(map(int, parts)) > 0
        else found[0]
    )


@lru_cache(maxsize=256)
def scan(turn: str) -> tuple[Span, ...]:
    text = plain(turn)
    if is_shouted(text):
        # Capitals say nothing when every word has them, unless no other word is a company.
        quiet = scan(text.lower())
        if tagged(quiet, "company"):
            return quiet
    spans = cut_with_word_tickers(text)
    if tagged(spans, "unknown"):
        spans = with_misspelt_names(text, spans)
        if (mended := with_slips_mended(text, spans)) != text:
            text, spans = mended, with_misspelt_names(mended, cut_with_word_tickers(mended))
    starts = [word.start() for word in WORD.finditer(text)]
    return tuple(
        replace(span, words=range(bisect_left(starts, span.start), bisect_left(starts, span.end)))
        for span in in_context(spans)
    )


def is_shouted(text: str) -> bool:
    """Unlike "AAPL YTD", which has no other way to be written."""
    words = WORD.findall(text) if text.isupper() else []
    return sum(is_english(word) and word not in catalog().tickers for word in words) > 1


def cut_with_word_tickers(text: str) -> list[Span]:
    """NOW and LOW are companies where no other is named, or where they stand in a list of them."""
    words = list(WORD.finditer(text))
    usual = cut(text, words, ())
    candidates = [w.start() for at, w in enumerate(words) if is_word_ticker(text, words, at)]
    names = [range(span.start, span.end) for span in tagged(usual, "company", "group")]
    if not (candidates := [at for at in candidates if not any(at in name for name in names)]):
        return usual
    spans = cut(text, words, candidates)
    companies = [at for at, span in enumerate(spans) if span.tag == "company"]
    kept = [spans[at].start for at in companies if is_listed(spans, at)]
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
    if (
        word.lower() in lexicon()
        and not is_english(word)
        and before not in ("ticker", "symbol")
        and after not in ("s", "stock")
    ):
        # MA is Mastercard, but not in "its 50-day MA". RSI is hardly ever Rush Street.
        return is_household_name(match) and not re.fullmatch(r"the|its|day|d|\d+d?", before)
    return is_well_known(match) or (
        word.isupper() and before not in ("the", "a") and not is_shouted(text)
    )


def cut(text: str, words: Words, word_tickers: Collection[int]) -> list[Span]:
    masked = WORD.sub(lambda w: "_" * len(w[0]) if w.start() in word_tickers else w[0], text)
    dates, word_ends = date_phrases(masked), {word.end() for word in words}
    symbols = [symbol_at(text, word.start()) for word in words]
    names = [symbols[at] or company_at(text, words, at) for at in range(len(words))]
    numbers = [number_at(text, word.start()) for word in words]
    sums = [number if number and is_a_sum(number, text) else None for number in numbers]
    phrases = [phrases_at(masked, words, at) for at in range(len(words))]
    steps = [next(reversed(tagged(found, "each", "instalment")), None) for found in phrases]
    spans: list[Span] = []
    for at, word in enumerate(words):
        start, done = word.start(), spans[-1].end if spans else 0
        if start < done:
            continue
        if symbol := symbols[at]:
            found = [symbol]
        elif start in word_tickers:
            ticker = word[0].upper()
            found = [Span("company", ticker, start, word.end(), look_up(ticker))]
        else:
            known = list(phrases[at])
            for phrase in dates.get(start, ()):
                if (end := start + len(phrase.text)) in word_ends or text[end - 1] == ")":
                    known.append(Span("date", text[start:end], start, end, date=phrase))
            later = names[at + 1 : at + 9] + sums[at + 1 : at + 9] + steps[at + 1 : at + 5]
            known = [span for span in known if not cuts_another(span, later)]
            # The "of" in "its worst day of 2022" is the date's.
            known = [s for s in known if s.tag != "beside_date" or s.end - len("of") not in dates]
            name, number = (list(filter(None, [found[at]])) for found in (names, numbers))
            is_name_first = (
                word[0].isupper()
                and not tagged(known, "group")
                and not (number and word[0].istitle())
            )
            # Of two that are equally long, the earlier in this list wins.
            found = [
                *filter(None, [sums[at]]),
                *(name + known + number if is_name_first else known + number + name),
                Span("unknown", word[0], start, word.end()),
            ]
        spans.append(replace(max(found, key=lambda span: span.end), before=text[done:start]))
    return spans


def symbol_at(text: str, start: int) -> Span | None:
    """What is spelt as a symbol is one, whatever its parts look like: TEVA.TA, 09992.HK."""
    found = SYMBOL_TOKEN.match(text, start + (text[start] == "$"))
    if found and spelt_symbol(found[0]) and (match := look_up(found[0], typos=False)):
        return Span("company", found[0], start, found.end(), match)
    return None


def is_a_sum(number: Span, text: str) -> bool:
    """Unlike a bare 2000, which may be a year, or the 3 of "3 May"."""
    if number.tag != "number":
        return True
    is_year = re.fullmatch(r"19\d\d|20(?!00)\d\d", number.text)
    counted = IS_COUNTED.match(text, number.end)
    return bool(counted and not is_year and (number.value > 31 or not counted[2]))


def cuts_another(span: Span, later: Sequence[Span | None]) -> bool:
    """As "of Sun" would, in "the price of Sun Life", or "March 3, 10" in "March 3, 10 shares"."""
    for other in filter(None, later):
        if other.tag == "company":
            is_cut = other.start < span.end < other.start + len(other.text)
            is_cut = is_cut and (span.tag == "date" or other.text.istitle())
        elif other.tag in NUMBER_TAGS:
            is_cut = span.tag == "date" and other.start < span.end <= other.end
        else:  # "on the first" in "on the first day of each month"
            is_cut = (
                span.tag == "date" and other.start < span.end < other.end and " of " in other.text
            )
        if is_cut:
            return True
    return False


def phrases_at(text: str, words: Words, at: int) -> list[Span]:
    start, found, phrase = words[at].start(), [], ""
    for index in range(at, len(words)):
        word = words[index]
        if index > at and not PHRASE_GAP.fullmatch(text, words[index - 1].end(), word.start()):
            break
        phrase = f"{phrase} {text[word.start() : word.end()].lower()}".lstrip()
        if tag := tags().get(phrase):
            slots = lexicon()[phrase] if tag == "measure" else {}
            found.append(Span(tag, text[start : word.end()], start, word.end(), slots=slots))
        if phrase not in openings():
            break
    return found
