"""The sources that the rules name are read, and prediction markets are not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.research.named_sources import (
    MOST_SOURCES,
    is_listed,
    named_sources,
)
from prediction_sentence_embedding.web.odds_sites import is_odds_site
from support.loopback import Response, serve
from support.web_server import STORIES, Story, web_server

STATUS = Story("Works", "The Port Avel bridge is 97.2% complete, the authority says.", "2026-03-05")
LISTED = {"source_hosts": "127.0.0.1"}


@pytest.fixture
def authority():
    with serve(lambda _: Response(STATUS.html, content_type="text/html")) as server:
        yield server


@pytest.mark.parametrize(
    ("rules", "urls"),
    [
        ("It resolves by https://a.example/table.", ["https://a.example/table"]),
        ("Source: the tally (https://a.example/t?x=1&amp;y=2).", ["https://a.example/t?x=1&y=2"]),
        ("See [it](https://a.example/Ferry_(ship)), daily", ["https://a.example/Ferry_(ship)"]),
        ('<a href="https://a.example/">www.a.example</a>', ["https://a.example/"]),
        ("According to www.a.example/count; no other.", ["https://www.a.example/count"]),
        ("By the league (League.org/stats), not League.org.", ["https://League.org/stats"]),
        (
            "https://a.example/a,https://a.example/b,c",
            ["https://a.example/a", "https://a.example/b,c"],
        ),
        (r"At https://a.example/t.\n\nIf not, No.", ["https://a.example/t"]),
        ("At https://a.example/t—or the news", ["https://a.example/t"]),
        ("https://a.example/r.pdf https://kalshi.com/m ftp://a.example me@www.example", []),
        (
            "Story: https://a.example and https://b.example\n\nResolution source: https://c.example",
            ["https://c.example", "https://a.example"],
        ),
    ],
)
def test_addresses_are_read_from_the_rules(rules, urls):
    assert named_sources(rules) == urls


@given(
    st.lists(st.sampled_from(["http://", "www.", "a.example", "(", ")", "[", " ", "\\", "@", ":"]))
)
def test_any_rules_name_two_addresses_at_most(pieces):
    assert len(named_sources("".join(pieces))) <= MOST_SOURCES


def test_the_resolution_source_is_read_first(gather, authority):
    with web_server() as web:
        found = gather({**web.settings, **LISTED}, rules=f"It resolves by {authority.url}/status.")
    assert [page.text for page in found.pages] == [STATUS.text, *(each.text for each in STORIES)]


def test_allowing_private_hits_opens_nothing_to_a_strangers_rules(gather, authority):
    with web_server() as web:
        found = gather(web.settings, rules=f"It resolves by {authority.url}/status.")
    assert not authority.calls
    assert [each["url"] for each in found.failed_pages] == [f"{authority.url}/status"]


@pytest.mark.parametrize(
    ("entry", "url", "is_open"),
    [
        ("Stats.example", "http://stats.example:81/a", True),
        ("https://stats.example/tally", "http://stats.example/a", True),
        ("stats.example:443", "https://stats.example/a", True),
        ("[::1]", "http://[::1]:81/a", True),
        ("stats.example:81", "http://stats.example:82/a", False),
        ("stats.example", "http://stats.example@other.example/", False),
        ("stats.example", "http://a.stats.example/", False),
        ("stats.example:x", "http://stats.example/", False),
    ],
)
def test_a_listed_host_may_be_written_as_an_address(entry, url, is_open):
    assert is_listed([entry], url) == is_open


@pytest.mark.parametrize(
    ("body", "kind"),
    [('{"complete": 97.2}', "application/json"), ("day,complete\n5,97.2", "text/csv")],
)
def test_a_source_may_be_a_data_file(gather, body, kind):
    with serve(lambda _: Response(body, content_type=kind)) as site, web_server() as web:
        assert gather({**web.settings, **LISTED}, rules=site.url).pages[0].text == body


def test_a_source_that_was_read_as_a_hit_has_not_failed(gather):
    with web_server() as web:
        assert not gather(web.settings, rules=f"{web.url}/page/0").failed_pages


def test_a_listed_host_cannot_redirect_to_an_unlisted_one(gather):
    with (
        serve(lambda _: Response("Private"), "127.0.0.2") as private,
        serve(lambda _: Response(status=302, headers={"Location": private.url})) as listed,
        web_server() as web,
    ):
        gather({**web.settings, **LISTED}, rules=f"Source: {listed.url}")
    assert (len(listed.calls), len(private.calls)) == (1, 0)


@pytest.mark.parametrize(("on", "is_kept"), [("2026-03-04", False), ("2026-03-05", True)])
def test_the_resolution_source_must_pass_the_cutoff(gather, authority, on, is_kept):
    with web_server() as web:
        found = gather({**web.settings, **LISTED}, rules=authority.url, context_date=on)
    assert any("97.2" in page.text for page in found.pages) == is_kept


def test_nothing_is_fetched_beside_supplied_or_saved_pages(gather, authority, tmp_path):
    (tmp_path / "news.html").write_text(STORIES[0].html)
    assert gather({**LISTED, "pages_dir": tmp_path}, rules=authority.url).pages
    assert not gather(LISTED, rules=authority.url, source_content={}).pages
    assert not authority.calls


@pytest.mark.parametrize(
    ("url", "title", "is_odds"),
    [
        ("https://polymarket.com/event/bridge", "", True),
        ("https://www.polymarketanalytics.example/bridge", "", True),
        ("https://Kalshi.com./markets/bridge", "", True),
        ("https://manifold.markets/ann/bridge", "", True),
        ("https://broker.example/us/prediction-markets/bridge/", "", True),
        ("https://archive.example/web/2026/https://polymarket.com/event/bridge", "", True),
        ("https://copy.example/1", "Bridge open by June? | Polymarket", True),
        ("https://copy.example/2", "Kalshi | Bridge open by June?", True),
        ("https://news.example/polymarket-raises-money", "Polymarket raises money", False),
        ("https://women.ethics.example/manifold", "Exhaust manifold recall", False),
    ],
)
def test_prediction_markets_and_their_mirrors_are_known(url, title, is_odds):
    assert is_odds_site(Page(url, title)) == is_odds


def test_a_prediction_market_is_no_evidence_however_it_arrives(gather):
    market = "https://polymarket.com/event/bridge"
    content = {"pages": {market: "The bridge is at 64%.", "https://a.example": STATUS.text}}
    assert [page.text for page in gather({}, source_content=content).pages] == [STATUS.text]
    with web_server([Story("Bridge open by June? | Polymarket", "It is at 64%."), STATUS]) as web:
        assert [page.text for page in gather(web.settings).pages] == [STATUS.text]
    assert web.fetched == ["/page/1"]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (
            "It is late. Polymarket gives it a 64% chance.\nIt is 97% built.",
            "It is late.\nIt is 97% built.",
        ),
        ("Kalshi lists it. The odds are 64 percent.", "Kalshi lists it."),
        ("Kalshi's staff grew by 64% in May.", "Kalshi's staff grew by 64% in May."),
        ("Rain's odds are 9%. Kalshi puts it at 64%.", "Rain's odds are 9%."),
        ("The chance of rain is 64%.", "The chance of rain is 64%."),
        ("Bridge open by June?\nBuy Yes 64¢\nBuy No 37¢", None),
    ],
)
def test_a_markets_price_is_no_evidence_on_another_site_either(gather, text, kept):
    found = gather({}, source_content={"pages": {"https://a.example": text}})
    assert [page.text for page in found.pages] == ([kept] if kept else [])
