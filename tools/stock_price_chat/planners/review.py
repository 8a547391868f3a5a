"""Hold a model's Action to the pieces of the question, before any figure is looked up.

A model may read words that we do not know. It may not invent a phrase, drop a company or a date,
or contradict a measure that is plainly named.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from mechsight_core.markets.directory import look_up
from mechsight_core.markets.names import is_english
from stock_price_chat.action import Action, Decline
from stock_price_chat.planners.declining import lacks_its_date, missing_date, refusal
from stock_price_chat.planners.measure import (
    Asked,
    is_one_purchase,
    may_be_no_price,
    metric_of,
    named_metrics,
    shape_of,
)
from stock_price_chat.planners.turn import are_a_list
from stock_price_chat.reading.clauses import (
    QUESTION_WORD,
    clauses_of,
    date_told_first,
    lends_its_year,
    other_days_in,
    stands_alone,
    without_asides,
    without_negated,
)
from stock_price_chat.reading.mentions import distinct, is_another_thing, is_plain
from stock_price_chat.reading.pieces import Piece, tagged, tags_of, text_of, words_in
from stock_price_chat.reading.scan import scan
from stock_price_chat.reading.tags import FIGURE_TAGS, MARKET_TAGS, MEASURE_TAGS, PRICE_TAGS, Tag

SAME_DATE = re.compile(r"(\w+ )?((that|those|the same|that same) \w+|the time|then)")


def reviewed(action: Action, question: str, earlier: tuple[str, ...]) -> Action | Decline:
    """The action, with clipped phrases made whole, if it leaves out nothing that was asked."""
    turns = (question, *reversed(earlier))
    if (whole := with_whole_phrases(action, turns)) is None:
        return Decline("unsure")
    whole = with_date_told_first(whole, question)
    asked = asking_pieces(question, whole)
    if decline := refusal([piece for piece in asked if piece.tag != "unknown"]):
        return decline
    is_faithful = (
        keeps_companies(whole, asked)
        and keeps_dates(whole, asked)
        and not lacks_its_date(asked)
        and not tagged(asked, "unread")
        and not (earlier and drops_earlier_date(whole, asked, earlier[-1]))
        and keeps_measure(whole, asked)
    )
    if not is_faithful:
        return Decline("unsure")
    return missing_date(whole, asked, has_aside=len(asked) < len(scan(question))) or whole


def holds(text: str, phrase: str) -> bool:
    """Whether `phrase` is in `text` as whole words, whatever the case and punctuation."""
    text, phrase = (" ".join(re.findall(r"[^\W_]+", one.lower())) for one in (text, phrase))
    return bool(phrase) and f" {phrase} " in f" {text} "


def with_whole_phrases(action: Action, turns: Sequence[str]) -> Action | None:
    """None if a phrase is in no turn. The latest turn comes first."""
    companies = [whole_company(phrase, turns) for phrase in action.companies]
    when, until = (whole_phrase(phrase, "date", turns) for phrase in (action.when, action.until))
    amount = whole_phrase(action.amount, "amount", turns)
    anchor = whole_phrase(action.anchor, "date", (*turns[1:], turns[0]))
    if when is None or until is None or amount is None or anchor is None or None in companies:
        return None
    return replace(
        action,
        companies=tuple(filter(None, companies)),
        when=when,
        until="" if until == when else until,
        anchor="" if holds(when, anchor) else anchor,
        amount=amount,
    )


def whole_phrase(phrase: str, tag: Tag, turns: Sequence[str]) -> str | None:
    """A clipped "3 March" becomes "since 3 March 2022" where that is what the user wrote."""
    if not phrase:
        return ""
    for turn in turns:
        pieces = tagged(scan(turn), tag)
        around = [piece.text for piece in pieces if holds(piece.text, phrase)]
        if around:
            return min(around, key=len)
        if holds(turn, phrase):
            return mended(phrase, tag)
    return None


def mended(phrase: str, tag: Tag) -> str:
    """The phrase without loose words at its edges and with its typos put right."""
    pieces = [piece for piece in scan(phrase) if piece.tag not in ("filler", "share")]
    return pieces[0].text if len(pieces) == 1 and pieces[0].tag == tag else phrase


def whole_company(phrase: str, turns: Sequence[str]) -> str | None:
    """A ticker in place of the user's name for the company is let through too."""
    if found := whole_phrase(phrase, "company", turns):
        return found
    match = look_up(phrase, typos=False)
    named = (piece for turn in turns for piece in tagged(scan(turn), "company"))
    return next(
        (p.text for p in named if match and p.match and p.match.listings == match.listings), None
    )


def with_date_told_first(action: Action, question: str) -> Action:
    """Given a date in small talk and a "since then", a model may quote either. Both are needed."""
    if told := date_told_first(scan(question)):
        pointer = tagged(scan(question), "date")[-1].text
        if action.when in (told.text, pointer) and action.until in ("", pointer):
            return action if action.until else replace(action, when=pointer, anchor=told.text)
    return action


def asking_pieces(question: str, action: Action) -> list[Piece]:
    """The question less the small talk that the model has, plausibly, left out."""
    phrases = (*action.companies, action.when, action.until, action.amount)
    clauses = clauses_of(without_asides(scan(question)))
    quoted = [c for c in clauses if any(holds(text_of(c), phrase) for phrase in phrases)]
    core = [piece for clause in quoted for piece in clause]
    asked = [p for c in clauses if c in quoted or not is_talk(c, core, action) for p in c]
    return without_negated(asked)[0]


def is_talk(clause: Sequence[Piece], core: Sequence[Piece], action: Action) -> bool:
    """Looser than for the rules: a model has read the words that we do not know."""
    tags, own = tags_of(clause), tags_of(core)
    is_greeting = clause[0].lower in ("hey", "hi", "hello")
    if not core or (len(clause) < 3 and not is_greeting) or clause[0].tag in ("and", "compare"):
        return False
    if not action.when and "date" not in own and re.search(r"\d", text_of(tagged(clause, "date"))):
        return False
    if tags & {"date", "time", "beside_date"} and not (action.when or "present" in own):
        return False
    if action.when and lends_its_year(words_in(tagged(clause, "date")), [action.when.lower()]):
        return False
    is_spot_price = "present" in own and (own & PRICE_TAGS or core[-1].lower == "at")
    if tags & (MEASURE_TAGS | {"unsupported"}) and not (own & FIGURE_TAGS or is_spot_price):
        return False
    if QUESTION_WORD.match(text_of(clause)):
        return False
    if "company" in tags:
        is_listed = clause[0].tag == "company" and "unknown" not in tags
        return stands_alone(core) and not tags & MARKET_TAGS and not is_listed
    is_idle = is_spot_price or ("date" in own and tags <= {"filler", "time", "date", "latest"})
    is_preamble = is_idle and clause[0].start < core[0].start and not other_days_in(clause)
    return bool(is_preamble or tags & {"unknown", "personal", "invest"})


def after_corrections(asked: Sequence[Piece]) -> list[Piece]:
    """What comes before a "no, I mean" may rightly be left out."""
    last = max((piece.start for piece in tagged(asked, "correction")), default=-1)
    return [piece for piece in asked if piece.start > last]


def keeps_companies(action: Action, asked: Sequence[Piece]) -> bool:
    matches = filter(None, map(look_up, action.companies))
    symbols = {listing.symbol for match in matches for listing in match.listings}

    def is_taken(piece: Piece) -> bool:
        in_a_phrase = any(holds(company, piece.text) for company in action.companies)
        return in_a_phrase or not symbols.isdisjoint(piece.symbols)

    named = [p for p in distinct(tagged(after_corrections(asked), "company")) if is_plain(p)]
    strays = [piece for at, piece in enumerate(asked) if is_stray_name(asked, at)]
    taken = distinct([piece for piece in tagged(asked, "company") if is_taken(piece)])
    return (
        all(map(is_taken, named + strays))
        and are_a_list(asked, taken)
        and not any(is_another_thing(asked, piece) for piece in taken)
    )


def is_stray_name(asked: Sequence[Piece], at: int) -> bool:
    """A strange name near a company is another company, or the rest of its name: "Apple Bank"."""
    piece = asked[at]
    is_strange = piece.tag == "unknown" or (piece.tag == "company" and not is_plain(piece))
    if not is_strange or not tagged(asked[max(0, at - 2) : at + 3], "company"):
        return False
    if is_english(piece.text):
        return at > 0 and piece.text[0].isupper()
    return piece.text[0].isupper() or (at > 0 and asked[at - 1].tag in ("and", "compare"))


def keeps_dates(action: Action, asked: Sequence[Piece]) -> bool:
    used = " ".join((action.when, action.until, action.anchor, action.amount, *action.companies))
    unused = [piece for piece in asked if not holds(used, piece.text)]
    if any(p.tag == "time" or (p.tag == "unknown" and re.search(r"\d", p.text)) for p in unused):
        return False
    said = " ".join("?" if piece.tag == "unknown" else piece.lower for piece in asked)
    if not action.when and re.search(r"\b(at|on) (the )?\?$", said):
        return False  # "its price at graduation"
    dates = [piece for piece in tagged(after_corrections(asked), "date") if piece in unused]
    return all(is_implied(piece.lower, action) for piece in dates)


def drops_earlier_date(action: Action, asked: Sequence[Piece], turn_before: str) -> bool:
    """After "Nike on 3 March", "and Intel?" is not about the latest price."""
    tags = tags_of(asked)
    is_follow_up = "company" not in tags or "again" in tags or tags_of(asked[:1]) == {"and"}
    if action.when or not is_follow_up or tags & {"date", "present", "latest"}:
        return False
    was_dated = any(shape_of(piece.text) != "latest" for piece in tagged(scan(turn_before), "date"))
    return was_dated and action.metric not in ("dividend", "split")


def is_implied(phrase: str, action: Action) -> bool:
    """Whether the action means this date without quoting it."""
    if shape_of(phrase) == "latest":
        return shape_of(action.when) != "day" or action.metric in ("investment", "return")
    if phrase == "ever":
        return action.metric in ("split", "dividend")
    return bool(action.when and SAME_DATE.fullmatch(phrase))


def keeps_measure(action: Action, asked: Sequence[Piece]) -> bool:
    tags, named = tags_of(asked), named_metrics(asked)
    if "amount" in tags or action.metric == "investment":
        is_single = all(is_one_purchase(asked, amount) for amount in tagged(asked, "amount"))
        return action.metric == "investment" and named <= {"return"} and is_single
    plain = metric_of(asked, shape_of(action.when), len(action.companies))
    if named:
        return action.metric == plain
    if action.metric == "close":
        return may_be_close(asked, plain)
    # The measure may lie in words that we do not know, or that we cannot weigh.
    is_open = plain in (None, "?") or bool(tags & {"unknown", "takings"})
    return is_open or action.metric == plain or (action.metric, plain) == ("history", "close")


def may_be_close(asked: Sequence[Piece], plain: Asked) -> bool:
    """A plain price is what a model falls back on, so it is the reading to doubt most."""
    tags = tags_of(asked)
    if "close" in tags:
        return True
    said = [piece.tag for piece in asked if piece.lower != "s"]
    if not tags & MARKET_TAGS and ("company", "unknown") in pairwise(said):
        return False  # "Tesla's recalls in 2023"
    if "unknown" in tags:
        return "how_many" not in tags
    return plain in (None, "close", "history") and not may_be_no_price(asked)
