"""Fit each kind of question's Yes rate, and score the rates on events that the fit did not see.

    python scripts/fit_base_rates.py MARKETS.jsonl.gz... --skip-source NAME

Rows have question, outcome, platform and event_id. Skip any source that was picked by its final
volume, which favours Yes. Copy the last two lines into the forecaster's base_rates.py.
"""

import zlib
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, NamedTuple

import typer

from mechsight.backtest.fields import Fields
from mechsight.backtest.fitting import FOLDS
from mechsight.jsonl import read_lines
from prediction_sentence_embedding.base_rates import OFF_POLYMARKET
from prediction_sentence_embedding.question.kinds import KINDS, Kind, read_kind

PRIOR_EVENTS = 30  # a kind with this many events lies halfway between its own rate and the usual


class Market(NamedTuple):
    kind: Kind
    event: str
    outcome: bool
    is_apart: bool  # off Polymarket, and of a kind that has another rate there


def fit(markets: Sequence[Market], is_apart: bool) -> dict[Kind, float]:
    usual = fmean(one.outcome for one in markets if one.kind not in ("game", "price"))
    rates: dict[Kind, float] = {}
    for kind in OFF_POLYMARKET if is_apart else KINDS:
        own = [one for one in markets if (one.kind, one.is_apart) == (kind, is_apart)]
        events = len({one.event for one in own})
        # In these two, it is No that needs something unusual to happen.
        centre = 1 - usual if kind in ("status_quo", "earnings") else usual
        if kind in ("temperature", "posts"):  # these come in brackets
            centre = rates["one_of_many"]
        rate = fmean(one.outcome for one in own) if own else centre
        rates[kind] = round((events * rate + PRIOR_EVENTS * centre) / (events + PRIOR_EVENTS), 2)
    return rates


def main(files: list[Path], skip_source: Annotated[str, typer.Option()] = "") -> None:
    markets = []
    for path in files:
        for fields in (Fields(path, line) for line in read_lines(path)):
            question, outcome = fields.text("question"), fields.outcome("outcome")
            if question and outcome is not None and fields.text("source") != skip_source:
                event = fields.text("event_id") or question
                kind = read_kind(question)
                is_apart = kind in OFF_POLYMARKET and fields.text("platform") != "polymarket"
                markets.append(Market(kind, event, outcome, is_apart))

    def fold(market: Market) -> int:
        return zlib.crc32(market.event.encode()) % FOLDS

    fits = {
        (number, is_apart): fit([one for one in markets if fold(one) != number], is_apart)
        for number in range(FOLDS)
        for is_apart in (False, True)
    }
    overall = fmean(one.outcome for one in markets)
    by_kind = fmean((fits[fold(one), one.is_apart][one.kind] - one.outcome) ** 2 for one in markets)
    print(f"Brier on {len(markets):,} markets, in {FOLDS} folds by event:")
    print(f"  by kind {by_kind:.4f}, one rate for all {overall * (1 - overall):.4f}")
    print(f"YES_RATES = {fit(markets, False)}")
    print(f"OFF_POLYMARKET = {fit(markets, True)}")


if __name__ == "__main__":
    typer.run(main)
