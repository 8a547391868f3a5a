"""A recorded answer under this release's pooling, which needs no new call."""

from dataclasses import replace

from mechsight.backtest.cases import Case
from mechsight.backtest.ledger import Answer, Setup
from mechsight_core.request import printable
from prediction_sentence_embedding.pooling import pool
from prediction_sentence_embedding.pooling.calibration import SHIPPED, Calibration
from prediction_sentence_embedding.question import read_platform, unwrap
from prediction_sentence_embedding.question.kinds import read_kind


def repooled(case: Case, answer: Answer, setup: Setup) -> Answer:
    if answer.error:
        return answer
    pooled = pool(
        answer.samples,
        calibration=Calibration(**setup.calibration) if setup.calibration else SHIPPED,
        market_prob=case.price if answer.used_price else None,
        liquidity_usd=answer.market_liquidity_usd,
        spread=answer.market_spread,
        price_prior=answer.price_prior,
        prior_trust=1.0 if answer.prior_trust is None else answer.prior_trust,
        platform=read_platform(case.platform),
        kind=read_kind(unwrap(printable(case.question))[0]),
        is_weak=answer.is_weak,
    )
    return replace(answer, p_yes=round(pooled.p_yes, 4), p_without_market=pooled.without_market)
