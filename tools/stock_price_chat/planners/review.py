"""Hold a model's reading to the words of the question, before any figure is looked up."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from mechsight_core.markets.directory import look_up
from mechsight_core.markets.names import is_english
from stock_price_chat.action import Action, Decline
from stock_price_chat.planners.measure import (
    is_one_purchase,
    may_be_no_price,
    metric_of,
    named_metrics,
    shape_of,
)
from stock_price_chat.planners.turn import lacks_its_date, refusal
from stock_price_chat.reading.clauses import SAME_DATE, clauses_of, without_asides, without_negated
from stock_price_chat.reading.mentions import distinct, is_another_thing, is_plain
from stock_price_chat.reading.pieces import Piece, tagged, tags_of
from stock_price_chat.reading.scan import scan
from stock_price_chat.reading.vocabulary import MARKET_TAGS


def reviewed(action: Action, question: str, earlier: tuple[str, ...]) -> Action | Decline:
    """The action, with clipped phrases made whole, if it leaves out nothing that was asked."""
    turns = (question, *reversed(earlier))
    if (whole := with_whole_phrases(action, turns)) is None:
        return Decline("unsure")
    asked = asking_pieces(question, whole)
    if decline := refusal([piece for piece in asked if piece.tag != "unknown"]):
        return decline
    is_faithful = (
        keeps_companies(whole, asked)
        and keeps_dates(whole, asked)
        and not lacks_its_date(asked)
        and keeps_measure(whole, asked, is_follow_up=bool(earlier))
    )
    return whole if is_faithful else Decline("unsure")


def holds(text: str, phrase: str) -> bool:
    """Whether `phrase` is in `text` as whole words, whatever the case and punctuation."""
    text, phrase = (" ".join(re.findall(r"[^\W_]+", one.lower())) for one in (text, phrase))
    return bool(phrase) and f" {phrase} " in f" {text} "


def with_whole_phrases(action: Action, turns: Sequence[str]) -> Action | None:
    """None if a phrase is in no turn. The latest turn comes first."""
    companies = [whole_company(phrase, turns) for phrase in action.companies]
    when, until, amount = (
        whole_phrase(phrase, tag, turns) if phrase else ""
        for phrase, tag in (
            (action.when, "date"),
            (action.until, "date"),
            (action.amount, "amount"),
        )
    )
    anchor = whole_phrase(action.anchor, "date", turns[1:] or turns) if action.anchor else ""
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


def whole_phrase(phrase: str, tag: str, turns: Sequence[str]) -> str | None:
    """A clipped "3 March" becomes "since 3 March 2022" where that is what the user wrote."""
    for turn in turns:
        pieces = tagged(scan(turn), tag)
        around = [piece.text for piece in pieces if holds(piece.text, phrase)]
        if around:
            return min(around, key=len)
        if holds(turn, phrase):
            return mended(phrase, tag)
    return None


def mended(phrase: str, tag: str) -> str:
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


def asking_pieces(question: str, action: Action) -> list[Piece]:
    """The question less its small talk: clauses with strange words and none of the phrases."""
    phrases = (*action.companies, action.when, action.until, action.amount)
    clauses = clauses_of(without_asides(scan(question)))

    def is_quoted(clause: Sequence[Piece]) -> bool:
        return any(holds(" ".join(piece.text for piece in clause), phrase) for phrase in phrases)

    def is_talk(clause: Sequence[Piece]) -> bool:
        words = {piece.lower for piece in clause}
        is_personal = words & {"i", "my", "we", "our", "im", "i am"}
        return bool(tagged(clause, "unknown", "personal") and is_personal) and not is_quoted(clause)

    asked = [piece for clause in clauses if not is_talk(clause) for piece in clause]
    return without_negated(asked or scan(question))[0]


def keeps_companies(action: Action, asked: Sequence[Piece]) -> bool:
    taken = [look_up(phrase) for phrase in action.companies]
    symbols = {listing.symbol for match in taken if match for listing in match.listings}
    corrected_at = max((piece.start for piece in tagged(asked, "correction")), default=-1)
    for piece in distinct(tagged(asked, "company")):
        is_taken = symbols & {*piece.symbols} or any(holds(c, piece.text) for c in action.companies)
        if is_plain(piece) and not is_taken and piece.start > corrected_at:
            return False
        if is_taken and is_another_thing(asked, piece):
            return False
    # A strange name near a company is another company, or the rest of its name: "Apple Bank".
    for at, piece in enumerate(asked):
        is_name = piece.text[0].isupper() and (at > 0 or not is_english(piece.text))
        is_near = tagged(asked[max(0, at - 2) : at + 3], "company")
        is_listed = (
            at > 0 and asked[at - 1].tag in ("and", "compare") and not is_english(piece.text)
        )
        is_strange = piece.tag == "unknown" or bool(piece.match and not piece.match.is_sure)
        is_stray = is_strange and is_near and (is_name or is_listed)
        if is_stray and not any(holds(company, piece.text) for company in action.companies):
            return False
    return True


def keeps_dates(action: Action, asked: Sequence[Piece]) -> bool:
    used = " ".join((action.when, action.until, action.anchor, action.amount, *action.companies))
    corrected_at = max((piece.start for piece in tagged(asked, "correction")), default=-1)
    for piece in asked:
        if holds(used, piece.text):
            continue
        if piece.tag == "time" or (piece.tag == "unknown" and re.search(r"\d", piece.text)):
            return False
        if piece.tag == "date" and piece.start > corrected_at:
            if shape_of(piece.text) == "latest":
                is_kept = shape_of(action.when) != "day" or action.metric in (
                    "investment",
                    "return",
                )
            else:
                points_back = SAME_DATE.fullmatch(piece.lower) or piece.lower == "since then"
                is_kept = bool(points_back and action.when)
            if not is_kept:
                return False
    return True


def keeps_measure(action: Action, asked: Sequence[Piece], *, is_follow_up: bool) -> bool:
    tags, named = tags_of(asked), named_metrics(asked)
    if "amount" in tags or action.metric == "investment":
        is_single = all(is_one_purchase(asked, amount) for amount in tagged(asked, "amount"))
        return action.metric == "investment" and named <= {"return"} and is_single
    plain = metric_of(asked, shape_of(action.when), len(action.companies))
    if named:
        return action.metric == plain
    if action.metric == "close" and "how_many" in tags and plain == "?":
        return False
    if "unknown" in tags and action.metric == "close" and not tags & MARKET_TAGS:
        said = [piece.tag for piece in asked if piece.lower != "s"]
        return ("company", "unknown") not in pairwise(said)  # "Tesla's recalls in 2023"
    if "unknown" in tags:  # the measure may lie in the words that we do not know
        return True
    if action.metric == "close" and may_be_no_price(asked) and "close" not in tags:
        return False
    if plain in (None, "?"):
        return is_follow_up or action.metric in ("close", "return", "history")
    return action.metric == plain or {action.metric, plain} == {"close", "history"}
