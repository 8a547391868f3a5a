"""What an Olas trader would have won, by the rules of mech-predict's `benchmark/roi_sim.py`."""

from collections.abc import Sequence
from dataclasses import dataclass

from mechsight.backtest.cases import Case
from mechsight.backtest.scores import Estimate, ratio

LEAST_BELIEF = 0.5  # in the side that is bought
MOST_SPREAD = 0.10
LEAST_PRICE, MOST_PRICE = 0.01, 0.99
BANKROLL, MOST_STAKE = 100.0, 2.5
# Resampling a run of wins on favourites never meets the loss that would undo them.
LEAST_OF_EACH = 3  # events with a win, and with a loss, for an interval
PLACES = 9  # or floats would make 0.55 - 0.54 more than 0.01


@dataclass(frozen=True, slots=True)
class Rules:
    least_edge: float
    most_edge: float
    cost: float  # what fees and the spread are taken to add to a price


POLYMARKET = Rules(least_edge=0.01, most_edge=0.30, cost=0.08)
# No trader bets on any other platform. A row that names none is taken for Polymarket's.
RULES = {"polymarket": POLYMARKET, "omen": Rules(0.03, 1.0, 0.02), None: POLYMARKET}


@dataclass(frozen=True, slots=True)
class Bet:
    case: Case
    stake: float
    profit: float


Wager = tuple[Bet | None, Bet | None]  # on one forecast: at its price, and with costs


@dataclass(frozen=True, slots=True)
class Takings:
    bets: int
    won: int
    staked: float
    profit: float
    roi: Estimate | None  # profit over stakes; None with no bets


@dataclass(frozen=True, slots=True)
class Profit:
    name: str
    rows: int  # on which a bet was possible
    at_price: Takings
    with_costs: Takings


def dollars(amount: float) -> str:
    return f"{'-' if round(amount, 2) < 0 else ''}${abs(amount):,.2f}"


def is_tradable(case: Case) -> bool:
    return case.payout is not None and case.price is not None and case.platform in RULES


def place_bet(case: Case, p_yes: float, *, with_costs: bool = False) -> Bet | None:
    """Costs raise the price of a bet, which shrinks or cancels it, and never add another."""
    if case.payout is None or case.price is None or (rules := RULES.get(case.platform)) is None:
        return None
    # A No share is bought from whoever bids for Yes.
    if p_yes > case.price:
        belief, quoted, payout, offer = p_yes, case.price, case.payout, case.ask
    else:
        belief, quoted, payout = 1 - p_yes, 1 - case.price, 1 - case.payout
        offer = None if case.bid is None else 1 - case.bid
    price = quoted if offer is None else offer
    if (
        round(belief, PLACES) < LEAST_BELIEF
        or round(belief - price, PLACES) >= rules.most_edge
        or round(case.context.get("market_spread", 0), PLACES) > MOST_SPREAD
    ):
        return None
    if with_costs:
        price = max(price, quoted + rules.cost)
    if round(belief - price, PLACES) <= rules.least_edge:
        return None
    price = min(max(price, LEAST_PRICE), MOST_PRICE)
    stake = min(MOST_STAKE, BANKROLL * (belief - price) / (1 - price))
    return Bet(case, stake, stake * (payout / price - 1))


def wager(case: Case, p_yes: float) -> Wager:
    bet = place_bet(case, p_yes)
    return bet, bet and place_bet(case, p_yes, with_costs=True)


def profit(name: str, wagers: Sequence[Wager]) -> Profit:
    at_price, with_costs = ([bet for bet in bets if bet] for bets in zip(*wagers, strict=True))
    return Profit(name, len(wagers), _takings(at_price), _takings(with_costs))


def _takings(bets: Sequence[Bet]) -> Takings:
    stakes, profits = [bet.stake for bet in bets], [bet.profit for bet in bets]
    roi = ratio(profits, stakes, [bet.case.event for bet in bets]) if bets else None
    ends = [{bet.case.event for bet in bets if (bet.profit > 0) == won} for won in (True, False)]
    if roi and min(map(len, ends)) < LEAST_OF_EACH:
        roi = Estimate(roi.value, None, None)
    return Takings(
        bets=len(bets),
        won=sum(each > 0 for each in profits),
        staked=sum(stakes),
        profit=sum(profits),
        roi=roi,
    )
