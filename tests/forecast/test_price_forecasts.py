"""Price markets from end to end."""

from datetime import datetime, time, timedelta, timezone

import pytest

from prediction_sentence_embedding import run
from support.forecast_replies import forecast_reply
from support.forecasting import NO_PAGES, TOOL, forecast, in_template
from support.loopback import Response, serve
from support.price_priors import as_csv, history
from support.yahoo_server import FakeYahoo, Security, weekdays

LIKELY = "Will Tesla close above $90 on March 13?"


@pytest.fixture
def prices(tmp_path):
    for symbol in ("TSLA", "BTC-USD"):
        (tmp_path / f"{symbol}.csv").write_text(as_csv(history(symbol).bars))
    (tmp_path / "index.json").write_text('{"TSLA": {"splits": {}}}')
    return {"prices_dir": tmp_path}


def test_the_prior_reaches_the_prompt_and_outweighs_the_model(tmp_path):
    rows = [f"{bar.day},{bar.close}" for bar in history().bars] + ["2026-03-11,500"]
    (tmp_path / "TSLA.csv").write_text("\n".join(["Date,Close", *rows]))
    question = "Will Tesla close above $90 on March 13?"
    outcome = forecast(question, settings={"prices_dir": tmp_path})
    assert outcome.metadata["price_prior"]["spot"] == 100
    assert "TSLA was at 100.00 on 2026-03-10" in outcome.prompt
    assert outcome.metadata["samples"][0] < 0.5 < 0.9 < outcome.forecast["p_yes"]


def test_yahoo_serves_when_there_is_no_folder():
    with serve(FakeYahoo()) as yahoo:
        outcome = forecast(
            "Will Nvidia reach $400 in March?", settings={"yahoo_base_url": yahoo.url}
        )
    assert outcome.metadata["price_prior"]["spot_day"] == "2026-03-10"


def test_missing_prices_never_fail_the_request(tmp_path):
    outcome = forecast("Will Tesla reach $110 by June?", settings={"prices_dir": tmp_path})
    assert outcome.forecast["p_yes"] < 0.5
    assert outcome.metadata["price_prior"] is None
    assert "no price file for TSLA" in outcome.metadata["no_price_prior"]


def test_a_hanging_price_service_never_fails_the_request():
    with serve(lambda call: Response(delay_s=60)) as yahoo:
        settings = {"yahoo_base_url": yahoo.url, "deadline_s": "4"}
        outcome = forecast("Will Tesla reach $110 by June?", settings=settings)
    assert (outcome.metadata["status"], outcome.metadata["price_prior"]) == ("ok", None)


@pytest.mark.parametrize(
    "question",
    [
        "Will Tesla (TSLA) finish week of March 9 above $90?",
        "Will Bitcoin still be above $90 on March 13, 2026, per the latest CoinGecko data?",
    ],
)
def test_the_platforms_wordings_get_a_prior(prices, question):
    outcome = forecast(in_template(question), settings=prices)
    assert outcome.metadata["deadline"] == "2026-03-13"
    assert outcome.forecast["p_yes"] > 0.9


def test_a_prior_near_the_price_asks_no_model(prices):
    outcome = forecast(LIKELY, settings=prices, request_context={"market_prob": 0.97})
    assert (outcome.calls, outcome.metadata["model"]) == ([], None)
    assert 0.97 < outcome.forecast["p_yes"] < outcome.metadata["price_prior"]["p_yes"]


def test_a_prior_far_from_the_price_asks_the_model_and_keeps_the_price_from_it(prices):
    outcome = forecast(LIKELY, settings=prices, request_context={"market_prob": 0.4321})
    assert outcome.calls
    assert "4321" not in outcome.prompt


def test_a_prior_near_the_price_needs_no_key(prices):
    request = {"context_date": "2026-03-10", "request_context": {"market_prob": 0.97}}
    result, _, metadata = run(
        tool=TOOL, prompt=LIKELY, api_keys=prices, source_content=NO_PAGES, **request
    )
    assert metadata["status"] == "ok", result
    assert metadata["pooling"]["p_yes"] > 0.9


def test_a_prior_survives_a_search_outage(prices):
    with serve(lambda call: Response(status=503)) as search:
        settings = {**prices, "serperapi": "key", "serper_base_url": search.url}
        outcome = forecast(LIKELY, settings=settings, source_content=None)
    assert search.calls
    assert outcome.forecast["p_yes"] > 0.9


def test_a_close_gives_way_to_a_market_and_a_model_that_both_know_better(prices):
    market = {"market_prob": 0.2, "market_liquidity_usd": 20_000}
    outcome = forecast(LIKELY, settings=prices, request_context=market, model_server=forecast_reply)
    assert outcome.metadata["price_prior"]["p_yes"] > 0.9
    assert outcome.forecast["p_yes"] < 0.35


def test_a_level_added_after_it_was_touched_counts_from_now(prices):
    def found(**market):
        outcome = forecast(
            "Will Tesla reach $125 in March?", settings=prices, request_context=market
        )
        return outcome.metadata["price_prior"]

    assert found(type="omen", market_prob=0.1)["settled"]
    assert found(type="polymarket", market_prob=0.99)["settled"]
    assert found(type="polymarket", market_prob=0.1)["p_yes"] < 0.05


def test_a_market_of_minutes_gets_its_price_or_a_plain_refusal():
    question = "Bitcoin Up or Down - March 10, 9:15PM-9:20PM ET"
    priced = forecast(question, request_context={"market_prob": 0.53})
    assert (priced.forecast["p_yes"], priced.calls) == (0.53, [])
    refused = forecast(question)
    assert refused.metadata["status"] == "error"
    assert "minutes or hours" in refused.result


@pytest.mark.parametrize(
    ("question", "columns", "why"),
    [
        ("Will Tesla close above $950 on March 13?", "Open,High,Low,Close", "records no splits"),
        ("Will Tesla reach $106 in March?", "Close", "no highs and lows"),
        ("Will Tesla hit an all-time high by 2027?", "Open,High,Low,Close", "too late to show"),
    ],
)
def test_a_poor_file_leaves_the_question_to_the_model(tmp_path, question, columns, why):
    (tmp_path / "TSLA.csv").write_text(as_csv(history().bars, columns))
    metadata = forecast(question, settings={"prices_dir": tmp_path}).metadata
    assert why in metadata["no_price_prior"]
    assert metadata["samples"]


def test_an_unread_price_market_says_why_in_the_metadata(prices):
    metadata = forecast("Will Tesla stock drop 20% in March?", settings=prices).metadata
    assert "from which price" in metadata["no_price_prior"]


def test_yahoo_gives_the_price_after_hours_and_the_next_earnings_but_not_for_the_past():
    now = datetime.now(timezone.utc)
    days = weekdays(now.date() - timedelta(200), now.date() - timedelta(2))
    closes = {day: 100 + 2 * (n % 2) for n, day in enumerate(days)} | {days[9]: 160}
    report = datetime.combine(now.date() + timedelta(3), time(21), timezone.utc)
    quote = {
        "postMarketPrice": 108,
        "postMarketTime": int(now.timestamp()) - 60,
        "earningsTimestamp": int(report.timestamp()),
    }
    question = f"Will Tesla close above $105 on {now.date() + timedelta(9)}?"
    with serve(FakeYahoo({"TSLA": Security("Tesla", closes, quote=quote)})) as yahoo:
        present, past = (
            forecast(question, settings={"yahoo_base_url": yahoo.url}, context_date=day)
            for day in (None, str(days[-1]))
        )
    assert present.metadata["price_prior"]["spot"] == 108
    assert "earnings due" in present.prompt
    assert past.metadata["price_prior"]["spot"] == closes[days[-1]]
    assert "earnings due" not in past.prompt


def test_a_hanging_quote_does_not_cost_the_prior():
    yahoo = FakeYahoo()
    with serve(
        lambda call: Response(delay_s=60) if "quote" in call.path else yahoo(call)
    ) as server:
        settings = {"yahoo_base_url": server.url, "deadline_s": "12"}
        outcome = forecast("Will Nvidia reach $300 in March?", settings=settings)
    assert outcome.metadata["price_prior"]
