"""The one rule for follow-ups: what a turn names replaces, and the rest carries over if it fits."""

from dataclasses import replace

from stock_price_chat.declines import ask_back
from stock_price_chat.frames.frame import Frame, Name, Part, Stake, Want
from stock_price_chat.frames.hints import EXTREMES
from stock_price_chat.frames.merge_dates import whens_after
from stock_price_chat.frames.wants import GENERAL
from stock_price_chat.measures import MEASURES

MOVES = ("return", "change")
PRICES = (None, "close", "open", "high", "low")
LEVELS = (*PRICES, "volume", "market_cap")
COMPARES = frozenset({"compare", "beat", "better"})
AVERAGES = {"moving_average", "ema"}


def is_said(want: Want) -> bool:
    """Whether it is more than a stray "latest" or "show me"."""
    has_hint = want.hint in ("price", "prices", "doing")
    return bool(want.slots or want.intervals or has_hint or want.cues - {"latest"})


def says_something(turn: Frame) -> bool:
    """Unlike "thanks!", which leaves the talk as it was."""
    parts = (turn.subjects, turn.whens, turn.stake, turn.currency, turn.place, turn.against)
    return any(parts) or bool(turn.lost or turn.rank) or any(map(is_said, turn.wants))


def names_a_figure(turn: Frame) -> bool:
    if turn.tags & {"better", "beat"} and len(turn.subjects) > 1:
        return True
    return bool(turn.stake or any(w.slots or w.hint in ("price", "prices") for w in turn.wants))


def leans_back(turn: Frame) -> bool:
    """Whether the turn needs the ones before it, or is a whole question by itself."""
    if not turn.subjects or turn.ruled_out or any(when.start.leans for when in turn.whens):
        return True
    if "opens_with_and" in turn.cues or turn.tags & {"again", "correction"}:
        return True
    if turn.tags & COMPARES and len(turn.subjects) == 1 and not turn.against:
        return lacks_its_other_side(turn)
    if turn.whens or any(want.whens for want in turn.wants):
        is_running = any(when.shape in ("to_date", "since") for when in turn.whens)
        return not (is_running or names_a_figure(turn) or turn.tags & {"present", "do", "doing"})
    if turn.stake:
        return turn.stake.is_bought and not turn.stake.paid and "how_many" not in turn.tags
    if "past" in turn.cues and "when" not in turn.tags and "record" not in turn.cues:
        return True  # "what was Tesla's close?" just after a question about one day
    if "how" in turn.cues:  # "how does Nike look?" names nothing new
        return not (names_a_figure(turn) or turn.tags & {"latest", "doing"})
    return not (names_a_figure(turn) or turn.tags & {"present", "do", "doing"})


def lacks_its_other_side(turn: Frame) -> bool:
    """Unlike "Nike now vs a year ago" or "how did Nike do, better or worse, in May"."""
    if "better" in turn.tags and not turn.tags & {"compare", "beat"}:
        return not (turn.whens or names_a_figure(turn))
    has_both = len(turn.whens) > 1 or len(turn.wants) > 1 or names_a_figure(turn)
    return not has_both or "beat" in turn.tags or "it" in turn.cues


def merge(last: Frame, turn: Frame) -> Frame:
    for place in (with_its_number_placed, with_its_yardstick, with_its_measure, with_its_rhythm):
        turn = place(last, turn)
    wants = wants_after(last, turn)
    stake = stake_after(last, turn, wants)
    if stake and not last.stake:
        wants = tuple(want for want in wants if want in turn.wants or fits_a_holding(want))
    subjects = subjects_after(last, turn)
    is_same = [want.named for want in wants] == [want.named for want in last.wants]
    given: dict[Part, bool] = {
        "subject": bool(turn.subjects),
        "measure": any(want.named or want.hint for want in turn.wants) or "beat" in turn.tags,
        "date": any(not when.start.leans for when in turn.whens),
    }
    mentioned = (*(() if turn.ruled_out else last.mentioned or last.subjects), *subjects)
    merged = replace(
        turn,
        subjects=subjects,
        wants=tuple(replace(want, whens=()) for want in wants) if turn.whens else wants,
        stake=stake,
        against=turn.against or (last.against if is_same else None),
        currency=turn.currency or (last.currency if is_same else None),
        rank=turn.rank or (last.rank if is_same else None),
        tags=turn.tags | (last.tags & {"invest", "sold"} if is_same else set()),
        cues=turn.cues | {"follows"} | (set() if turn.wants else last.cues & {"record"}),
        mentioned=tuple({name.key: name for name in mentioned}.values()),
        lost=turn.lost | {part for part in last.lost if not given[part]},
    )
    return replace(merged, whens=whens_after(last, turn, merged))


def with_its_number_placed(last: Frame, turn: Frame) -> Frame:
    """A bare number takes the place of the last one: a level, a length, a limit or a stake."""
    stake = turn.stake
    if not stake or turn.subjects or turn.tags & {"share", "share_class"}:
        return turn
    if last.stake and len(stake.sizes) == 1 and "number" in turn.tags and last.stake.sizes:
        size = replace(last.stake.sizes[0], value=stake.sizes[0].value)
        return replace(turn, stake=replace(stake, sizes=(size,)))
    if last.stake or turn.tags & {"invest", "own"}:
        return turn
    if len(stake.sizes) != 1 or stake.every or any(map(is_said, turn.wants)):
        return turn
    value, slots = stake.sizes[0].value, last.wants[0].slots if last.wants else {}
    if "where" in slots and slots["where"].level is not None:
        new = {"where": replace(slots["where"], level=value)}
    elif "lengths" in slots and value.is_integer():
        new = {"lengths": (int(value),)}
    elif "limit" in slots and value.is_integer():
        new = {"limit": int(value)}
    elif stake.sizes[0].kind == "amount":
        return turn
    else:
        raise ask_back(f'What is {value:g}? Say, for example, "{value:g} shares".')
    return replace(turn, stake=None, wants=(Want(new),))


def with_its_yardstick(last: Frame, turn: Frame) -> Frame:
    """After a beta, the Dow of "against the Dow" is no new subject."""
    takes_one = any("against" in MEASURES[name].takes for w in last.wants for name in w.named)
    is_one = "against" in turn.cues and len(turn.subjects) == 1 and not names_a_figure(turn)
    if takes_one and is_one:
        return replace(turn, subjects=(), against=turn.subjects[0], tags=turn.tags - {"compare"})
    return turn


def with_its_measure(last: Frame, turn: Frame) -> Frame:
    """After a holding, "profit" is the holder's. After dividends, "is that up?" is no price's."""
    want = turn.wants[0] if len(turn.wants) == 1 and not turn.subjects else Want()
    if last.stake and "takings" in want.cues and want.sets("series", "net_income"):
        return replace(turn, wants=(Want({"series": "profit"}),))
    if want.slots == {"series": "close"} and "basis" in turn.cues and not turn.whens:
        ends = [one.slots["series"] for one in last.wants if one.slots.keys() == {"series"}]
        if ends and set(ends) <= {"high", "low"}:  # "on a closing basis"
            wants = (Want({"series": "close", "stat": f"{end}est"}) for end in ends)
            return replace(turn, wants=tuple(wants))
    was_a_price = last.stake or all(one.sets("series", *PRICES) for one in last.wants)
    if not was_a_price and "that" in turn.cues and want.slots.keys() == {"derive", "direction"}:
        raise ask_back('The change in what? Say, for example, "its dividend growth in 2024".')
    return turn


def with_its_rhythm(last: Frame, turn: Frame) -> Frame:
    """After monthly sums, "weekly?" is how often they go in, but "by week" is a table."""
    said = [one for want in turn.wants if not want.slots for one in want.intervals]
    if not (last.stake and last.stake.every) or turn.stake or len(said) != 1:
        return turn
    is_a_table = said[0].form == "each" and "correction" not in turn.tags
    return turn if is_a_table else replace(turn, wants=(), stake=Stake(every=said[0].step))


def subjects_after(last: Frame, turn: Frame) -> tuple[Name, ...]:
    gone = {name.key for name in turn.ruled_out}
    if not turn.subjects:
        says_all = turn.tags & {"all_of_them", "compare", "which"} and not turn.against
        is_of_all = says_all and len(last.subjects) < 2 and (turn.rank or not turn.whens)
        names = (last.mentioned if is_of_all else ()) or last.subjects
        return tuple(moved(name, turn.place) for name in names if name.key not in gone)
    if any(name.key in gone for name in last.subjects):
        swapped = (turn.subjects if name.key in gone else (name,) for name in last.subjects)
        return tuple(name for names in swapped for name in names)
    if turn.tags & COMPARES and len(turn.subjects) == 1:
        return (*last.subjects, *turn.subjects)
    if last.subjects and (venue := last.subjects[-1].venue) and not turn.wants:
        # After "HSBC in London", "and Barclays?" is about London too.
        return tuple(
            name if name.venue else replace(name, venue=venue, is_venue_carried=True)
            for name in turn.subjects
        )
    return turn.subjects


def moved(name: Name, place: Name | None) -> Name:
    if place is None:
        return name
    share_class = place.share_class or name.share_class
    return Name(name.text, name.match, place.venue or name.venue, share_class=share_class)


def wants_after(last: Frame, turn: Frame) -> tuple[Want, ...]:
    said = tuple(filter(is_said, turn.wants))
    if len(said) == 1 and last.wants and all(amends(said[0], want) for want in last.wants):
        return tuple(amended(want, said[0]) for want in last.wants)
    if said:
        return said
    if not last.wants and last.tags & {"better", "beat"} and not last.stake:
        return (Want({"derive": "return"}),)
    is_a_price = not last.stake and all(
        want.slots in ({}, {"series": "close"}) for want in last.wants
    )
    if is_a_price and any(when.shape in ("to_date", "since") for when in turn.whens):
        return ()  # after a price, "and year to date?" asks for a return
    is_a_level = all(
        want.slots.keys() <= {"series"} and want.sets("series", *LEVELS) for want in last.wants
    )
    if is_a_level and turn.tags & {"better", "beat"} and not last.stake:
        return ()
    return (
        tuple(replace(want, cues=want.cues - {"of_a_share"}) for want in last.wants) or turn.wants
    )


def amends(said: Want, want: Want) -> bool:
    """Whether words such as "with dividends", "by year" or "and the worst?" only change `want`."""
    is_a_move = want.sets("derive", *MOVES) or want.sets("stat", "annualised")
    if not said.named:
        is_a_price = said.hint in ("price", "prices", "doing") and not said.slots
        return not is_a_price or ("when" in said.cues and "stat" in want.slots)
    if said.named[0] in GENERAL and said.hint not in ("price", "prices"):
        has_more = want.slots.keys() & {"series", "where", "step"} or want.intervals
        is_of_its_moves = is_a_move and (
            said.sets("stat", "annualised", "history")
            or (said.sets("stat", "average") and bool(said.intervals))
        )
        return is_of_its_moves or bool(has_more and want.sets("stat", None, "streak", *GENERAL))
    if said.slots.keys() == {"derive", "direction"} and {"stat", "direction"} <= want.slots.keys():
        return want.sets("stat", "count", "streak") and not said.hint  # "and down days?"
    if (
        said.slots.keys() == {"derive"}
        and {said.slots["derive"], want.slots.get("derive")} <= AVERAGES
    ):
        return True  # "and the EMA?" is of as many days
    is_a_variant = "dividends" in said.slots or said.sets("derive", "change")
    return is_a_move and is_a_variant and said.slots.keys() <= {"derive", "dividends"}


def amended(want: Want, said: Want) -> Want:
    slots = {**want.slots, **said.slots}
    if "distance" in said.cues and "lengths" not in slots:  # an average is told beside the price
        if not (end := EXTREMES.get(slots.get("stat") or slots.get("series", ""))):
            raise ask_back('How far from what? Say, for example, "from its 52-week high".')
        return Want({"stat": end, **({"series": "close"} if want.sets("series", "close") else {})})
    if said.sets("stat", "highest", "lowest"):
        if "direction" not in said.slots:
            slots.pop("direction", None)
        if want.sets("series", "high", "low"):
            del slots["series"]
    if slots.get("derive") in MOVES and said.cues & {"in_percent", "in_money"}:
        slots["derive"] = "return" if "in_percent" in said.cues else "change"
    forms = {one.form in ("each", "rate") for one in said.intervals}
    kept = [one for one in want.intervals if forms == {True} and one.form == "step"]
    intervals = (*kept, *said.intervals) if said.intervals else want.intervals
    cues = want.cues - {"worst", "of_a_share"} | said.cues
    return replace(want, slots=slots, intervals=intervals, cues=cues)


def stake_after(last: Frame, turn: Frame, wants: tuple[Want, ...]) -> Stake | None:
    old, new = last.stake, turn.stake
    if old and new:
        return replace(
            old,
            sizes=new.sizes or old.sizes,
            paid=new.paid or (() if turn.subjects else old.paid),
            sold_at=new.sold_at,
            every=new.every or old.every,
            is_shared=new.is_shared or old.is_shared,
            is_joint=new.is_joint if turn.subjects else old.is_joint,
        )
    if not old or not all(map(fits_a_holding, wants)):
        return new
    if not turn.subjects:
        return replace(old, is_bought=old.is_bought or "invest" in turn.tags)
    if old.paid or (len(old.sizes) > 1 and len(turn.subjects) != len(last.subjects)):
        raise ask_back("How much of it is held? Give the sum or the number of shares.")
    return replace(old, is_joint=False) if len(last.subjects) == 1 else old


def fits_a_holding(want: Want) -> bool:
    series, stat = (MEASURES.get(want.slots.get(role, "")) for role in ("series", "stat"))
    return (
        (series is None or series.of_holding or series.name == "dividend")
        and want.sets("derive", None, *MOVES)
        and ("of_a_share" not in want.cues or bool(series and series.of_holding))
        and (stat is None or stat.accepts is None or "investment" in stat.accepts)
    )
