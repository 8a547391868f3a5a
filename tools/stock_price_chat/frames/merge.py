"""The one rule for follow-ups: what a turn names replaces, and the rest carries over where it fits."""

from dataclasses import replace

from stock_price_chat.declines import ask_back, unread
from stock_price_chat.frames.frame import Frame, Moment, Name, Part, Stake, Want, When
from stock_price_chat.frames.times import is_a_year
from stock_price_chat.frames.wants import GENERAL
from stock_price_chat.measures import MEASURES

PRICES = (None, "close", "open", "high", "low", "volume")
OF_A_HOLDING = ("investment", "dividend", "annual_dividend", "cost_basis", "shares_held")
FINDS_A_DAY = ("highest", "lowest", "first", "last", "crossing")


def says_something(turn: Frame) -> bool:
    """Unlike "thanks!", which leaves the talk as it was."""
    wants = [
        want
        for want in turn.wants
        if want.slots or want.intervals or want.hint or want.cues - {"latest"}
    ]
    return bool(
        turn.subjects
        or wants
        or turn.whens
        or turn.stake
        or turn.currency
        or turn.place
        or turn.against
        or turn.lost
    )


def names_a_figure(turn: Frame) -> bool:
    return bool(
        turn.stake or any(want.slots or want.hint in ("price", "prices") for want in turn.wants)
    )


def leans_back(turn: Frame) -> bool:
    """Whether the turn needs the ones before it, or is a whole question by itself."""
    if not turn.subjects or turn.ruled_out:
        return True
    starts = [when.start for when in turn.whens[:1]]
    if any(start.phrase and start.phrase.leans for start in starts):
        return starts[0].anchor is None
    if "opens_with_and" in turn.cues or turn.tags & {"again", "correction"}:
        return True
    if turn.tags & {"compare", "beat"} and len(turn.subjects) == 1 and not turn.against:
        return len(turn.whens) < 2 and len(turn.wants) < 2
    if turn.stake and not turn.whens and turn.stake.is_bought and not turn.stake.paid:
        return True
    if (
        "past" in turn.cues
        and not turn.whens
        and "when" not in turn.tags
        and "record" not in turn.cues
    ):
        return True  # "what was Tesla's close?" just after a question about one day
    if any(when.shape in ("to_date", "since") for when in turn.whens):
        return False  # "TSLA ytd" is a question of its own
    if "how" in turn.cues and not turn.whens:  # "how does Nike look?" names nothing new
        return not (names_a_figure(turn) or turn.tags & {"latest", "doing"})
    return not (names_a_figure(turn) or turn.tags & {"present", "do", "doing"})


def merge(last: Frame, turn: Frame) -> Frame:
    wants, stake = wants_after(last, turn)
    whens = whens_after(last, turn, wants)
    subjects = subjects_after(last, turn)
    is_same_measure = [want.named for want in wants] == [want.named for want in last.wants]
    given: dict[Part, object] = {
        "subject": turn.subjects,
        "measure": names_a_figure(turn) and any(w.named or w.hint for w in turn.wants),
        "date": turn.whens
        and not (turn.whens[0].start.phrase and turn.whens[0].start.phrase.leans),
    }
    mentioned = (*(() if turn.ruled_out else last.mentioned or last.subjects), *subjects)
    if turn.whens and not turn.wants:
        wants = tuple(replace(want, whens=()) for want in wants)
    return replace(
        turn,
        subjects=subjects,
        wants=wants,
        whens=whens,
        stake=stake,
        against=turn.against or (last.against if is_same_measure else None),
        currency=turn.currency or (last.currency if is_same_measure else None),
        rank=turn.rank or (last.rank if is_same_measure else None),
        cues=turn.cues | {"follows"} | (last.cues & {"record"} if not turn.wants else set()),
        tags=turn.tags | (last.tags & {"invest", "sold"} if is_same_measure else set()),
        mentioned=tuple({name.key: name for name in mentioned}.values()),
        lost=turn.lost | {part for part in last.lost if not given[part]},
    )


def subjects_after(last: Frame, turn: Frame) -> tuple[Name, ...]:
    if not turn.subjects:
        wants_all = turn.tags & {"all_of_them", "compare", "which"} and len(last.subjects) < 2
        names = (
            last.mentioned
            if wants_all and not turn.against and (turn.rank or not turn.whens)
            else ()
        ) or last.subjects
        gone = {name.key for name in turn.ruled_out}
        names = tuple(name for name in names if name.key not in gone)
        if place := turn.place:
            names = tuple(
                replace(
                    name,
                    venue=place.venue or name.venue,
                    share_class=place.share_class or name.share_class,
                )
                for name in names
            )
        return names
    gone = {name.key for name in turn.ruled_out}
    if any(name.key in gone for name in last.subjects):
        swapped = (turn.subjects if name.key in gone else (name,) for name in last.subjects)
        return tuple(name for names in swapped for name in names)
    if turn.tags & {"compare", "beat"} and len(turn.subjects) == 1:
        return (*last.subjects, *turn.subjects)
    if last.subjects and (venue := last.subjects[-1].venue) and not turn.wants:
        # After "HSBC in London", "and Barclays?" is about London too, if it is listed there.
        return tuple(
            name if name.venue else replace(name, venue=venue, is_venue_carried=True)
            for name in turn.subjects
        )
    return turn.subjects


def wants_after(last: Frame, turn: Frame) -> tuple[tuple[Want, ...], Stake | None]:
    stake = turn.stake
    if stake and not turn.subjects and not stake.paid and not last.stake and not turn.wants:
        levels = [want.slots["where"] for want in last.wants if "where" in want.slots]
        if len(levels) == len(stake.sizes) == 1 and "invest" not in turn.tags:  # "and $500?"
            where = replace(levels[0], level=stake.sizes[0].value)
            return (replace(last.wants[0], slots={**last.wants[0].slots, "where": where}),), None
    said = [
        want
        for want in turn.wants
        if want.slots
        or want.intervals
        or want.hint not in (None, "compare", "show")
        or want.cues - {"latest"}
    ]
    if len(said) == 1 and last.wants and (amended := amendments(last.wants, said[0])):
        wants = amended
    elif said:
        wants = tuple(said)
    elif (
        not any(want.named for want in last.wants)
        and not last.stake
        and any(w.shape in ("to_date", "since") for w in turn.whens)
    ):
        wants = ()  # after a price, "and year to date?" asks for a return
    else:
        wants = last.wants or turn.wants
    if stake and last.stake:
        stake = replace(
            last.stake,
            sizes=stake.sizes or last.stake.sizes,
            paid=stake.paid or (() if turn.subjects else last.stake.paid),
            every=stake.every
            or (last.stake.every if not turn.subjects or "again" in turn.tags else None),
            is_shared=stake.is_shared or last.stake.is_shared,
            is_joint=stake.is_joint if turn.subjects else last.stake.is_joint,
        )
    elif stake and not said:
        wants = tuple(want for want in wants if fits_a_holding(want))
    elif last.stake and all(map(fits_a_holding, wants)):
        stake = last.stake
        if turn.subjects:
            if stake.paid or (len(stake.sizes) > 1 and len(turn.subjects) != len(last.subjects)):
                raise ask_back("How much of it is held? Give the sum or the number of shares.")
            stake = replace(stake, is_joint=False) if len(last.subjects) == 1 else stake
    return wants, stake


def fits_a_holding(want: Want) -> bool:
    stat = want.slots.get("stat")
    accepts = MEASURES[stat].accepts if stat else None
    return (
        want.sets("series", None, *OF_A_HOLDING)
        and want.sets("derive", None, "return", "change")
        and (accepts is None or "investment" in accepts)
        and "per_share" not in want.cues
    )


def amendments(wants: tuple[Want, ...], said: Want) -> tuple[Want, ...] | None:
    """The last measures as "with dividends", "by year" or "and the worst?" change them."""
    slots, amended = said.slots, []
    is_general = said.named and said.named[0] in GENERAL and not said.hint
    for want in wants:
        is_a_move = want.sets("derive", "return", "change")
        if not said.named:
            if (
                said.hint
                and not slots
                and not said.intervals
                and not ("when" in said.cues and "stat" in want.slots)
            ):
                return None
        elif is_general:
            has_more = (
                want.slots.keys() & {"series", "where"} or want.intervals or "step" in want.slots
            )
            if not (
                (has_more
                and want.sets("stat", None, *GENERAL, "streak"))
                or (said.sets("stat", "annualised", "history")
                and is_a_move)
            ):
                return None
        elif (
            "stat" in want.slots
            and slots.keys() <= {"derive", "direction"}
            and "direction" in want.slots
            and "direction" in slots
        ):
            pass  # after "how many up days", "and down?"
        elif not (
            is_a_move
            and slots.keys() <= {"derive", "dividends"}
            and (
                (want.sets("stat", None, "annualised")
                and "dividends" in slots)
                or said.sets("derive", "change")
            )
        ):
            return None
        both = {**want.slots, **slots}
        if (
            "stat" in slots
            and "direction" in want.slots
            and "direction" not in slots
            and want.sets("stat", "highest", "lowest")
        ):
            del both["direction"]
        if "in_percent" in said.cues and both.get("derive") == "change":
            both["derive"] = "return"
        if said.sets("stat", "highest", "lowest") and want.sets("series", "high", "low"):
            del both["series"]
        intervals = said.intervals or want.intervals
        if said.intervals and "stat" in want.slots and said.intervals[0].form in ("each", "rate"):
            intervals = (*(one for one in want.intervals if one.form == "step"), *said.intervals)
        amended.append(replace(want, slots=both, intervals=intervals, cues=want.cues | said.cues))
    return tuple(amended)


def whens_after(last: Frame, turn: Frame, wants: tuple[Want, ...]) -> tuple[When, ...]:
    before = last.whens or next((want.whens for want in last.wants if want.whens), ())
    if not turn.whens:
        if wants_the_latest(last, turn, wants):
            return ()
        if (
            last.stake
            and not last.stake.bought
            and not all(map(fits_a_holding, wants))
            and last.stake.is_bought
        ):
            return tuple(
                replace(when, runs_on=not when.end and when.shape in ("day", "calendar"))
                for when in before
            )
        return last.whens if any(want.whens for want in wants) else before
    if "sold" in turn.tags and "invest" not in turn.tags and before and len(turn.whens) == 1:
        return (When(before[0].start, end=after(before[0], turn.whens[0].start)),)
    if last.stake and last.stake.is_bought and not turn.stake and turn.whens[0].shape == "latest":
        return tuple(replace(when, end=turn.whens[0].start) for when in before)
    previous = before[-1] if before else When(Moment(None))
    is_same_measure = not any(want.named for want in turn.wants)
    whens = []
    for when in turn.whens:
        start = when.start
        if (
            start.phrase
            and start.phrase.leans
            and start.anchor is None
            and (found := day_found(last, previous))
        ):
            if start.phrase.shape in ("day", "since", "window"):
                whens.append(from_found_day(found, start))
                continue
        if is_a_year(start):
            # After "5 May 2020", "and 2021?" means that day in 2021; after "yesterday" it does not.
            is_written = has_written_year(previous.start) and not last.stake
            if is_same_measure and ("correction" in turn.tags or is_written):
                start = replace(start, anchor=previous.start, keeps_day=True)
        elif (
            "correction" in turn.tags
            and previous.shape == "day"
            and start.phrase
            and start.phrase.length == (1, "month")
            and not start.phrase.has_year
        ):
            raise unread(start.phrase.text)  # after "3 March", "I meant May" may be 3 May
        else:
            start = after(previous, start)
        whens.append(replace(when, start=start))
    return tuple(whens)


def after(previous: When, moment: Moment) -> Moment:
    if moment.anchor or not moment.phrase or (moment.phrase.has_year and not moment.phrase.leans):
        return moment
    return replace(moment, anchor=replace(previous.start, found=None))


def has_written_year(moment: Moment | None) -> bool:
    while moment and moment.phrase:
        if any(
            word.isdigit() and len(word) == 4
            for word in moment.phrase.text.replace("-", " ").replace("/", " ").split()
        ):
            return True
        moment = moment.anchor
    return False


def day_found(last: Frame, previous: When) -> Moment | None:
    """The day that only the last answer named, as "its high in 2023" does."""
    if previous.start.found:
        return previous.start
    if len(last.wants) != 1 or previous.shape == "day":
        return None
    want = last.wants[0]
    is_extreme = want.sets("series", "high", "low") and previous.shape != "latest"
    is_event = want.sets("series", "split") or ("where" in want.slots and want.sets("stat", None))
    if want.sets("stat", *FINDS_A_DAY) or (want.sets("stat", None) and (is_extreme or is_event)):
        return replace(previous.start, found=want)
    return None


def from_found_day(found: Moment, moment: Moment) -> When:
    if moment.shape == "since":
        return When(found, runs_on=True)
    if moment.shape == "window":
        return When(found, end=moment)
    if moment.phrase and not moment.phrase.is_the_anchor:
        raise ask_back("Which day do you mean? Give the date, like 3 March 2025.")
    return When(found)


def wants_the_latest(last: Frame, turn: Frame, wants: tuple[Want, ...]) -> bool:
    """Whether a follow-up with no date has left the earlier one behind."""
    if not last.subjects or "then" in turn.cues or not last.whens:
        return False
    if last.stake and all(map(fits_a_holding, wants)):
        return False
    if "latest" in turn.tags or "record" in turn.cues:
        return True
    is_new = [want.named for want in wants] != [want.named for want in last.wants]
    shape, is_present = last.whens[0].shape, "present" in turn.tags
    want = wants[0] if wants else Want()
    if (
        shape == "all_time"
        and is_new
        and any(w.sets("series", "dividend", "split") for w in last.wants)
    ):
        return True
    if want.sets("stat", "highest", "lowest") and shape == "day":
        return is_present
    if want.sets("series", "dividend", "split"):
        return is_new and (shape == "day" or is_present)
    is_snapshot = not want.slots.keys() & {"stat"} and not want.sets("derive", "return", "change")
    is_snapshot = is_snapshot and not (
        want.sets("series", *PRICES[1:]) or turn.tags & {"compare", "all_of_them", "which"}
    )
    return is_snapshot and is_present
