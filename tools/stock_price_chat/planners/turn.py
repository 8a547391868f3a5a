"""What one turn says by itself, if every word of it can be accounted for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from mechsight_core.markets.directory import look_up
from mechsight_core.markets.names import LEGAL_FORMS, is_english
from stock_price_chat.action import Decline
from stock_price_chat.planners.measure import NAMED_BY, PRICE_TAGS, is_beyond_us, shape_of
from stock_price_chat.reading.clauses import clauses_of, is_aside, without_negated
from stock_price_chat.reading.mentions import is_plain, is_well_known
from stock_price_chat.reading.pieces import Piece, tagged, tags_of
from stock_price_chat.reading.scan import scan

MARKET_TAGS = frozenset({*NAMED_BY, *PRICE_TAGS, "share", "symbol", "amount"})
JOINERS = ("and", "compare", "beat", "again")


@dataclass(frozen=True, slots=True)
class Turn:
    pieces: tuple[Piece, ...]  # without small talk, and without what is ruled out
    companies: tuple[Piece, ...]
    ruled_out: tuple[Piece, ...]

    @property
    def tags(self) -> frozenset[str]:
        return tags_of(self.pieces)


def read_turn(text: str) -> Turn | Decline | None:
    pieces, ruled_out = without_negated(without_asides(scan(text)))
    pieces = with_unnamed_subject(pieces)
    if decline := refusal(pieces):
        return decline
    has_day = any(shape_of(piece.text) == "day" for piece in tagged(pieces, "date"))
    if tagged(pieces, "unknown", "time", "not") or (tagged(pieces, "around_split") and not has_day):
        return None
    if any(dates_own_affairs(clause) for clause in clauses_of(pieces)):
        return None
    companies = distinct(tagged(pieces, "company"))
    if not are_a_list(pieces, companies) or not all(is_meant(pieces, one) for one in companies):
        return None
    return Turn(tuple(pieces), tuple(companies), tuple(ruled_out))


def without_asides(pieces: Sequence[Piece]) -> list[Piece]:
    """Small talk is dropped where the rest is a whole question, but for its company at most."""
    clauses = clauses_of(pieces)
    asides = [clause for clause in clauses if is_aside(clause, is_last=clause is clauses[-1])]
    rest = [piece for clause in clauses if clause not in asides for piece in clause]
    in_passing = distinct([piece for clause in asides for piece in clause if is_plain(piece)])
    asked = {piece.symbols for piece in tagged(rest, "company")}
    if not asked and len(in_passing) == 1:  # "My aunt left me Nike shares. What are they worth?"
        rest = sorted(rest + in_passing, key=lambda piece: piece.start)
    elif any(piece.symbols not in asked for piece in in_passing):
        return list(pieces)
    asks = tags_of(rest) & (MARKET_TAGS | {"date", "present", "do"})
    return rest if asks and tagged(rest, "company") else list(pieces)


def dates_own_affairs(clause: Sequence[Piece]) -> bool:
    """As in "I have a meeting on Monday", where the date is not the price's."""
    tags = tags_of(clause)
    is_about_asker = "personal" in tags and not clause[0].lower.startswith("for")
    return is_about_asker and "date" in tags and not tags & {*MARKET_TAGS, "company", "invest"}


def refusal(pieces: Sequence[Piece]) -> Decline | None:
    tags = tags_of(pieces)
    # Among unknown words, a stray "will" or "news" may be only the talk around a fair question.
    if "unknown" in tags and "company" in tags and len(clauses_of(pieces)) > 1:
        return None
    if "off_topic" in tags:
        return Decline("off_topic")
    if "advice" in tags:
        return Decline("advice")
    if "future" in tags:
        return Decline("future")
    if is_beyond_us(pieces):
        return Decline("unsupported")
    return None


def with_unnamed_subject(pieces: list[Piece]) -> list[Piece]:
    """With no company in sight, the subject may be a currency, "cat", or a name that we lack."""
    if any(is_plain(piece) for piece in pieces):
        return pieces
    if not tagged(pieces, "company", "unknown"):
        return with_currency_as_subject(pieces)
    runs = [list(run) for is_name, run in groupby(pieces, could_be_name) if is_name]
    runs = [run for run in runs if tagged(run, "unknown", "company")]
    if len(runs) != 1 or not tagged(runs[0], "unknown"):
        return pieces
    run, at = runs[0], pieces.index(runs[0][0])
    text = run[0].text + "".join(piece.before + piece.text for piece in run[1:])
    has_cue = bool(tags_of(pieces) & MARKET_TAGS)
    subject = replace(run[0], tag="company", text=text, end=run[-1].end, match=None)
    if is_english(text) and (ticker := look_up(f"${text}", typos=False)):
        is_a_thing = at and pieces[at - 1].lower in ("a", "an", "my", "the")
        if ticker.how != "ticker" or not is_well_known(ticker) or is_a_thing:
            return pieces
        subject = replace(subject, text=text.upper(), match=ticker)
    elif not (has_cue and looks_like_a_name(run)):
        return pieces
    return [*pieces[:at], subject, *pieces[at + len(run) :]]


def could_be_name(piece: Piece) -> bool:
    return piece.tag in ("unknown", "company") or (
        piece.lower in LEGAL_FORMS and piece.tag != "and"
    )


def looks_like_a_name(run: Sequence[Piece]) -> bool:
    if len(run) > 4 or any(re.search(r"[,.?!]", piece.before) for piece in run[1:]):
        return False
    is_capitalised = (run[0].start > 0 or len(run) > 1) and all(
        piece.text[0].isupper() for piece in run
    )
    return not run[0].text.isdigit() and (is_capitalised or not is_english(run[0].text))


def with_currency_as_subject(pieces: list[Piece]) -> list[Piece]:
    for at, piece in enumerate(pieces):
        if piece.tag == "currency":
            if (at and pieces[at - 1].lower == "in") or not (match := look_up(piece.text)):
                break
            return [*pieces[:at], replace(piece, tag="company", match=match), *pieces[at + 1 :]]
    return pieces


def distinct(companies: Sequence[Piece]) -> list[Piece]:
    """A name with its ticker is one company, and the ticker says which listing: Shell (SHEL.L)."""
    kept: list[Piece] = []
    for piece in companies:
        if kept and names_the_listing(kept[-1], piece):
            kept[-1] = replace(piece, before=kept[-1].before)
        elif not piece.symbols or piece.symbols not in [earlier.symbols for earlier in kept]:
            kept.append(piece)
    return kept


def names_the_listing(name: Piece, ticker: Piece) -> bool:
    if not (name.match and ticker.match and ticker.match.how == "ticker"):
        return False
    if name.match.how == "ticker" or ticker.start - name.end > len(" stock (ticker: "):
        return False
    first_words = {listing.name.lower()[:4] for listing in name.match.listings}
    is_same_firm = ticker.match.listings[0].name.lower()[:4] in first_words
    return is_same_firm and ("(" in ticker.before or ":" in ticker.before)


def are_a_list(pieces: Sequence[Piece], companies: Sequence[Piece]) -> bool:
    """Several companies must be joined. Otherwise one may be only mentioned in passing."""
    for one, other in pairwise(companies):
        between = [piece for piece in pieces if one.end <= piece.start < other.start]
        between = [piece for piece in between if piece.tag not in ("company", "share")]
        gaps = "".join(piece.before for piece in (*between, other))
        if tagged(between, "correction") or "(" in other.before:
            return False
        if tagged(between, *JOINERS) or (tagged(pieces, "compare") and len(between) < 4):
            continue
        words = {piece.lower for piece in between} - {"s", "the"}
        if words or not (re.search("[,/;]", gaps) or (is_plain(one) and is_plain(other))):
            return False
        if not gaps.strip() and "ticker" not in [p.match.how for p in (one, other) if p.match]:
            # Two names in a row may be one that we lack, unless the whole list is typed so.
            is_bare_list = len(companies) > 2 and not tagged(pieces, "and")
            if not (is_bare_list or one.text.islower()):
                return False
    return True


def is_meant(pieces: Sequence[Piece], company: Piece) -> bool:
    """An everyday word such as "ball" or "coffee" needs a cue to be taken for its namesake."""
    at = next(index for index, piece in enumerate(pieces) if piece.start == company.start)
    after_article = at > 0 and pieces[at - 1].lower in ("a", "an")
    is_counted = company.match and any(one.kind == "crypto" for one in company.match.listings)
    is_currency = company.symbols and company.symbols[0].endswith("=X")
    if after_article and not (is_counted or is_currency or tagged(pieces, "share", "amount")):
        return False  # "how much is a Tesla"
    if is_plain(company) or company.match is None or not company.text.islower():
        return True
    others = [piece for piece in tagged(pieces, "company") if piece is not company]
    has_cue = tags_of(pieces) & (MARKET_TAGS | {"date", "and", "again", "present"})
    return bool(has_cue or others or len(pieces) == 1)
