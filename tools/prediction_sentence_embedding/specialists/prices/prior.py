"""A price market's probability and how far to trust it, from what was known at the time."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

from mechsight_core.markets.history import NoData
from prediction_sentence_embedding.specialists.prices.chance import Chance, chance_of, figure
from prediction_sentence_embedding.specialists.prices.flaws import before_dividends, scaled
from prediction_sentence_embedding.specialists.prices.market import PriceMarket
from prediction_sentence_embedding.specialists.prices.outlook import Known, Outlook
from prediction_sentence_embedding.specialists.prices.walk import YEAR

LEAST_P = 0.001  # even a settled market may be read from another exchange's prices
SPOT_OVER_FUTURE = 0.99  # a metal's future stands up to this far above its spot price
HARMLESS_SPREAD, MOST_SPREAD = 0.05, 0.2  # between the chances on two versions of the prices
# Of a prior's variance, the share that still lies ahead, and is not merely missing from the data.
STALE_SHARE, FRESH_SHARE = 0.5, 0.8
LEAST_TRUST, TRUST_IN_DOUBT, TRUST_BEFORE_EARNINGS = 0.1, 0.5, 0.7
SETTLEMENT_NEAR = 0.2  # days; a future's settlement is struck some hours before it closes


@dataclass(frozen=True, slots=True)
class PricePrior:
    p_yes: float
    symbol: str
    reading: str  # the question as we understood it
    spot: float
    spot_day: str
    spot_at: str
    volatility: float  # a year's, over the days to come
    trading_days: float
    settled: bool  # the prices so far decide it
    trust: float
    doubts: list[str]  # sentences that say why trust is under 1

    def report(self) -> dict[str, Any]:
        return asdict(self)

    def note(self) -> str:
        facts = (
            f"{self.symbol} was at {figure(self.spot)} on {self.spot_at[:16].replace('T', ' at ')}"
        )
        if self.settled:
            finding = (
                f"{facts}. Whether it {self.reading} is already settled by its prices: "
                f"{'Yes' if self.p_yes > 0.5 else 'No'}."
            )
        else:
            finding = (
                f"{facts}, with a yearly volatility of {self.volatility:.0%} and "
                f"{self.trading_days:g} trading days to go. "
                f"The probability that it {self.reading} is {self.p_yes:.3f}."
            )
        return " ".join([finding, *self.doubts])

    def in_doubt(self, doubt: str) -> "PricePrior":
        return replace(self, trust=min(self.trust, TRUST_IN_DOUBT), doubts=[*self.doubts, doubt])


def compute_prior(market: PriceMarket, known: Known) -> PricePrior:
    """Raise NoData where the prices will not serve."""
    outlook = Outlook(market, known)
    chance = _allowing_for_other_prices(chance_of(outlook), market, known)
    doubts = _doubts(outlook, chance)
    days = outlook.sessions.count(outlook.spot_at, outlook.ends)
    year = 365 if market.listing.kind == "crypto" else YEAR
    spot_at = outlook.spot_at.astimezone(outlook.sessions.close(outlook.today).tzinfo)
    return PricePrior(
        p_yes=round(min(max(float(chance.p_yes), LEAST_P), 1 - LEAST_P), 4),
        symbol=market.listing.symbol,
        reading=chance.reading,
        spot=float(f"{outlook.spot:.7g}"),
        spot_day=spot_at.date().isoformat(),
        spot_at=spot_at.isoformat(timespec="seconds"),
        volatility=round(outlook.walk(days).daily_deviation * math.sqrt(year), 3),
        trading_days=round(days, 2),
        settled=chance.settled,
        trust=round(min(doubts.values(), default=1.0), 2),
        doubts=list(doubts),
    )


def _allowing_for_other_prices(chance: Chance, market: PriceMarket, known: Known) -> Chance:
    """Where the true prices lie between the data and another version, so does the chance."""
    history = known.history
    if market.is_spot:
        other, most = scaled(history, lambda _: SPOT_OVER_FUTURE), 1.0
        doubt = "These prices are the future's, which stands a little above the spot price."
    elif history.dividend_adjusted:
        other, most = before_dividends(history, known.saved_by or known.now.date()), MOST_SPREAD
        doubt = f"The file for {history.symbol} may be adjusted for dividends, and so too low."
    else:
        return chance
    second = chance_of(Outlook(market, replace(known, history=other)))
    if (spread := abs(second.p_yes - chance.p_yes)) > most:
        raise NoData(f"{doubt} The operator can save it with auto_adjust=False.")
    return replace(
        chance,
        p_yes=(chance.p_yes + second.p_yes) / 2,
        settled=chance.settled and second.settled and not spread,
        doubt=doubt if spread > HARMLESS_SPREAD else chance.doubt,
    )


def _doubts(outlook: Outlook, chance: Chance) -> dict[str, float]:
    """What others may know and the prior does not, each with the trust that it leaves."""
    doubts = {chance.doubt: TRUST_IN_DOUBT} if chance.doubt else {}
    if chance.settled:
        return doubts
    sessions, known, ends = outlook.sessions, outlook.known, outlook.ends
    ahead = sessions.variance(known.now, ends)
    unseen = chance.guessed + sessions.variance(outlook.spot_at, min(known.now, ends))
    if ahead < FRESH_SHARE * (ahead + unseen):
        stale = "Some prices that bear on it have been traded but are not in the data."
        freshness = (ahead / (ahead + unseen) - STALE_SHARE) / (FRESH_SHARE - STALE_SHARE)
        doubts[stale] = max(LEAST_TRUST, freshness)
    if known.earnings and outlook.leap(outlook.spot_at, ends) > ahead:
        report = f"It allows for a usual move on the earnings due on {known.earnings.day}."
        doubts[report] = TRUST_BEFORE_EARNINGS
    if sessions.kind == "commodity" and ahead < SETTLEMENT_NEAR:
        doubts["The day's settlement price may be fixed already."] = TRUST_IN_DOUBT
    return doubts
