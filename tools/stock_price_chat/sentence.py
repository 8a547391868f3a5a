"""The figures in words: one statement each, how they compare, their rows, and the notes."""

from collections.abc import Sequence
from dataclasses import replace

from mechsight_core.markets.listing import Listing
from stock_price_chat.asks import Ask, Holding
from stock_price_chat.figures.figure import Figure
from stock_price_chat.figures.find import Findings
from stock_price_chat.figures.measure import main_measure
from stock_price_chat.figures.tables import noun_of
from stock_price_chat.wording import listed, named, sum_text

MOST_ON_ONE_LINE = 2
EXTREMES = ("highest", "lowest")
SIZES = ("highest", "lowest", "higher", "lower")
ANYONE = Listing("", "")


def statement(figure: Figure) -> str:
    space = "" if figure.statement.startswith(":") else " "
    return f"{named(figure.window.listing)}{space}{figure.statement}."


def statements(figures: Sequence[Figure], rank: str | None) -> str:
    """Like asks stand together, and in order if a ranking is asked for."""
    groups: dict[Ask | None, list[Figure]] = {}
    for figure in figures:
        groups.setdefault(_of_anyone(figure.scope.ask), []).append(figure)
    lines = []
    for group in groups.values():
        is_ranked = rank and len({(one.unit, one.basis) for one in group}) == 1
        shown = _best_first(group, rank) if is_ranked else group
        lines += [f"{statement(one)} {one.aside}".strip() for one in shown]
        lines.append(f"{_comparison(group, rank)} {'' if rank else _together(group)}".strip())
    return ("\n" if len(figures) > MOST_ON_ONE_LINE else " ").join(filter(None, lines))


def notes(findings: Findings) -> list[str]:
    """Each once, with what could not be answered first."""
    said = [note for figure in findings.figures for note in figure.window.notes]
    return list(dict.fromkeys([*map(str, findings.failures), *said]))


def row_lines(figures: Sequence[Figure]) -> str:
    """Every row, a line each. Where one listing has several tables, each gets a heading."""
    tables = [figure for figure in figures if figure.rows]
    is_mixed = len({figure.symbol for figure in tables}) < len(tables)
    lines = []
    for figure in tables:
        symbol = "" if len(figure.scope.positions) > 1 else f"{figure.symbol} "
        lines += [f"{figure.symbol}, {noun_of(figure.scope)}:"] * is_mixed
        lines += [f"{symbol}{row.label} {row.text}" for row in figure.rows]
    return "".join(f"\n{line}" for line in lines)


def _of_anyone(ask: Ask | None) -> Ask | None:
    """The same ask with its listing left blank."""
    if ask is None:
        return None
    subject: Listing | Holding = ANYONE
    if isinstance(ask.subject, Holding):
        first, *others = ask.subject.legs
        subject = replace(ask.subject, legs=(replace(first, listing=ANYONE), *others))
    return replace(ask, subject=subject, since=_of_anyone(ask.since), until=_of_anyone(ask.until))


def _best_first(figures: Sequence[Figure], rank: str | None) -> list[Figure]:
    sign = 1 if rank == "lowest" else -1
    return sorted(figures, key=lambda one: (one.value is None, sign * (one.value or 0)))


def _comparison(figures: Sequence[Figure], rank: str | None) -> str:
    main = main_measure(figures[0].scope.ask)
    figures = [one for one in figures if one.value is not None and not one.rows]
    if len(figures) < 2 or not main.is_ranked:
        return ""
    if len({figure.unit for figure in figures}) > 1:
        return "These are in different units, so they are not ranked."
    if len({figure.basis for figure in figures}) > 1:
        return "These cover different periods, so they are not ranked."
    ranked = _best_first(figures, "highest")
    best, worst = ranked[0].value or 0, ranked[-1].value or 0
    if best == worst:
        return "They are level."
    top, bottom = (
        listed([one.window.listing.name for one in ranked if one.value == value])
        for value in (best, worst)
    )
    ask, form = figures[0].scope.ask, ranked[0].form
    is_gain = main.is_gain and ranked[0].base_day is not None
    if is_gain or (ask.derive == "return" and ask.stat in EXTREMES and ask.direction != "either"):
        words = ["did best", "did worst", "did better", "did worse"]
    elif ask.stat in EXTREMES:  # not "the highest lowest close"
        words = [f"came out {size}" for size in SIZES]
    else:
        noun = "price" if figures[0].metric == "close" else noun_of(figures[0].scope)
        noun += f" against {ask.against.name}" if ask.against else ""
        words = [f"had the {size} {noun}" for size in SIZES]
    if len(figures) > 2:
        ends = [f"{top} {words[0]}", f"{bottom} {words[1]}"]
        return ", and ".join(reversed(ends) if rank == "lowest" else ends) + "."
    gap = form.text(best - worst)
    if form.unit == "percent":
        gap = f"{best - worst:,.2f} percentage points"
    return f"{bottom} {words[3]}, by {gap}." if rank == "lowest" else f"{top} {words[2]}, by {gap}."


def _together(figures: Sequence[Figure]) -> str:
    """The same sum in each of several listings may be meant as one portfolio."""
    are_held = all(one.metric == "investment" and "cost" in one.details for one in figures)
    if len(figures) < 2 or not are_held or len({one.unit for one in figures}) > 1:
        return ""
    cost, worth, total = (
        sum_text(sum(sums), figures[0].unit)
        for sums in (
            (one.details["cost"] for one in figures),
            (one.value or 0 for one in figures),
            (one.with_dividends or one.value or 0 for one in figures),
        )
    )
    beside = f" ({total} with dividends reinvested)" * (total != worth)
    return f"Together, {cost} became {worth}{beside}."
