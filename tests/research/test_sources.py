"""The sources that the rules name are read, and prediction markets are not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.research.named_sources import MOST_SOURCES, named_sources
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
