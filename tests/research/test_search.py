from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.errors import ServiceError, SetupError
from mechsight_core.settings import Settings
from prediction_sentence_embedding.pages.dates import now, read_date, today
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.web import service
from prediction_sentence_embedding.web.choice import provider_name, web_search
from prediction_sentence_embedding.web.hits import Shortlist, read_hits
from prediction_sentence_embedding.web.transport import Lines
from support.loopback import Response, closed_url, serve

URL = "https://news.example/a"
HIT = Page(URL, "Title", "Snippet", date(2026, 3, 3))
SERPER_HIT = {"link": URL, "title": "Title", "snippet": "Snippet", "date": "Mar 3, 2026"}


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(service, "PAUSE_S", 0)


def search(provider, respond, last_day=None, **keys):
    with serve(respond) as server:
        settings = {"search_provider": provider, f"{provider}_base_url": server.url, **keys}
        return web_search(Settings(settings), Lines())("bridge", last_day), server.calls


def test_serper_news_and_web_results_take_turns():
    def respond(call):
        field = "news" if call.path == "/news" else "organic"
        return Response({field: [{"link": f"{URL}/{field}"}, SERPER_HIT]})

    hits, calls = search("serper", respond, date(2026, 3, 9), serperapi="key")

    assert hits == [Page(f"{URL}/news"), Page(f"{URL}/organic"), HIT]
    assert calls[0].headers["X-API-KEY"] == "key"
    assert calls[0].json["tbs"].endswith("cd_max:3/9/2026")


def test_one_of_serpers_lists_is_enough():
    def respond(call):
        return Response(status=500) if call.path == "/news" else Response({"organic": [SERPER_HIT]})

    assert search("serper", respond, serperapi="key")[0] == [HIT]


@pytest.mark.parametrize(
    ("key", "header", "value"),
    [("", "X-Tavily-Access-Mode", "keyless"), ("key", "Authorization", "Bearer key")],
)
def test_tavily_works_with_or_without_a_key(key, header, value):
    day = "Tue, 03 Mar 2026 10:00:00 GMT"
    reply = {
        "results": [{"url": URL, "title": "Title", "content": "Snippet", "published_date": day}]
    }

    hits, [call] = search("tavily", lambda _: Response(reply), date(2026, 3, 9), tavily=key)

    assert hits == [HIT]
    assert (call.headers[header], call.json["end_date"]) == (value, "2026-03-09")


def test_searxng_is_asked_for_json():
    row = {"url": URL, "title": "Title", "content": "Snippet", "publishedDate": "2026-03-03T10:00"}
    hits, [call] = search("searxng", lambda _: Response({"results": [row]}))
    assert (hits, call.query["q"], call.query["format"]) == ([HIT], "bridge", "json")


def test_searxng_without_its_engines_has_failed():
    with pytest.raises(ServiceError, match="engines"):
        search("searxng", lambda _: Response({"results": [], "unresponsive_engines": [["x", "y"]]}))


def test_googles_client_keeps_the_key_out_of_the_address():
    pytest.importorskip("googleapiclient")
    keys = {"google_api_key": "key", "google_engine_id": "engine"}

    hits, [call] = search("google", lambda _: Response({"items": [SERPER_HIT]}), **keys)

    assert (hits, call.path, call.query["cx"]) == ([HIT], "/customsearch/v1", "engine")
    assert (call.headers["X-Goog-Api-Key"], call.query.get("key")) == ("key", None)


@pytest.mark.parametrize("status", [401, 429, 432])
def test_the_next_key_takes_over(status):
    def respond(call):
        is_spent = call.headers["Authorization"] == "Bearer spent"
        return Response(status=status) if is_spent else Response({"results": [SERPER_HIT]})

    assert search("tavily", respond, tavily=["spent", "fresh"])[0] == [HIT]


def test_a_busy_service_gets_one_more_try():
    replies = iter([Response(status=503), Response({"results": [SERPER_HIT]})])
    assert search("tavily", lambda _: next(replies))[0] == [HIT]


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (Response({"message": "Unauthorized. secret"}, 403), "check its key"),
        (Response({"message": "Not enough credits"}, 400), "no credit"),
        (Response({"message": "Query pattern not allowed"}, 400), "rejected"),
        (Response(status=429), "limiting"),
        (Response({"error": "secret"}), "not working"),
        (Response("<html>secret</html>"), "could not be read"),
        (Response('{"organic": ['), "could not be read"),
        (Response("[" * 100_000), "could not be read"),
    ],
)
def test_a_failure_is_told_in_our_own_words(reply, complaint):
    with pytest.raises(ServiceError, match=complaint) as failure:
        search("serper", lambda _: reply, serperapi="secret")
    assert "secret" not in str(failure.value)


def test_a_service_that_refuses_connections_has_failed():
    with pytest.raises(ServiceError, match="could not be reached"):
        web_search(Settings({"tavily_base_url": closed_url()}), Lines())("bridge", None)


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ({"serperapi": ""}, "tavily"),
        ({"serperapi": "k", "google_api_key": "k"}, "serper"),
        ({"searxng_base_url": "u"}, "searxng"),
        ({"serperapi": "k", "search_provider": "Tavily"}, "tavily"),
    ],
)
def test_the_provider_follows_the_keys(keys, name):
    assert provider_name(Settings(keys)) == name


def test_a_provider_without_its_key_names_the_setting():
    with pytest.raises(SetupError, match="must set serperapi"):
        web_search(Settings({"search_provider": "serper"}), Lines())


def test_each_query_brings_its_best_three_new_pages():
    paths = ["a", "a/?utm_source=x#top", "report.PDF?v=2", "b", "c", "d", "a?id=2"]
    hits = [Page(f"https://news.example/{path}") for path in paths]
    shortlist = Shortlist()

    assert shortlist.take(hits) == [hits[0], hits[3], hits[4]]
    assert shortlist.take([hits[5], *hits]) == [hits[5], hits[6]]
    assert shortlist.in_order()[:2] == [hits[0], hits[5]]


def test_rows_that_are_not_hits_are_skipped():
    rows = [None, {"link": 5}, {"link": "a\nb"}, {"link": URL, "title": [], "date": "Jan 1, 2999"}]
    assert read_hits(rows, now()) == [Page(URL)]


def test_relative_dates_count_back_from_today():
    assert read_date("2 weeks ago", now()) == today() - timedelta(days=14)


@given(st.dates(date(1995, 1, 1), date(2100, 1, 1)), st.sampled_from(["%b %d, %Y", "%d %B %Y"]))
def test_spelt_dates_are_read(day, spelling):
    assert read_date(day.strftime(spelling)) == day


@given(st.text(" ,:-+.0123456789") | st.text())
def test_text_without_a_year_or_age_is_no_date(text):
    assert read_date(text) is None or any(character.isdigit() for character in text)
