from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.deadline import Deadline
from mechsight_core.errors import ServiceError, SetupError
from mechsight_core.request import read_request
from mechsight_core.settings import Settings
from prediction_sentence_embedding.pages.dates import now, read_date, today
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.web import searcher, service
from prediction_sentence_embedding.web.hits import Shortlist, read_hits
from prediction_sentence_embedding.web.providers import Search
from prediction_sentence_embedding.web.searcher import Searcher, provider_names
from prediction_sentence_embedding.web.transport import Lines
from support.loopback import Response, closed_url, serve

URL = "https://news.example/a"
HIT = Page(URL, "Title", "Snippet", date(2026, 3, 3))
SERPER_HIT = {"link": URL, "title": "Title", "snippet": "Snippet", "date": "Mar 3, 2026"}


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(service, "PAUSES_S", (0,))


def request_with(settings):
    return read_request({"tool": "t", "prompt": "Q?"}, ["t"], Settings(settings), Deadline(30))


def search_with(request, last_day=None, is_recent=False):
    return Searcher(request)(Search("bridge", last_day, is_recent), Lines(), request.deadline)


def search(provider, respond, last_day=None, is_recent=False, **keys):
    with serve(respond) as server:
        settings = {"search_provider": provider, f"{provider}_base_url": server.url, **keys}
        return search_with(request_with(settings), last_day, is_recent), server.calls


def test_serper_news_and_web_results_take_turns():
    def respond(call):
        field = "news" if call.path == "/news" else "organic"
        return Response({field: [{"link": f"{URL}/{field}"}, SERPER_HIT]})

    hits, calls = search("serper", respond, date(2026, 3, 9), serperapi="key")

    assert hits[:3] == [Page(f"{URL}/news"), Page(f"{URL}/organic"), HIT]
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
    assert call.json["start_date"] < "2000"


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
        (Response({"message": "Not enough credits"}), "no credit"),
        (Response({"error": {"message": "API key not valid."}}, 400), "check its key"),
        (Response({"error": "secret"}), "not working"),
        (Response({"organic": "secret", "news": "secret"}), "could not be read"),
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
        search_with(request_with({"tavily_base_url": closed_url()}))


@pytest.mark.parametrize(
    ("provider", "status", "remedy"),
    [("searxng", 403, "add json to search.formats"), ("tavily", 429, "set a key")],
)
def test_a_service_with_no_key_is_not_blamed_on_one(provider, status, remedy):
    with pytest.raises(ServiceError, match=remedy):
        search(provider, lambda _: Response(status=status))


@pytest.mark.parametrize(
    ("provider", "last_day", "field", "value"),
    [
        ("serper", None, "tbs", "qdr:w"),
        ("serper", date(2026, 3, 9), "tbs", "cdr:1,cd_min:3/2/2026,cd_max:3/9/2026"),
        ("tavily", None, "time_range", "week"),
        ("tavily", date(2026, 3, 9), "start_date", "2026-03-02"),
    ],
)
def test_recent_days_end_with_the_day_asked_about(provider, last_day, field, value):
    _, [call] = search(provider, lambda _: Response({}), last_day, True, serperapi="key")
    assert call.json[field] == value


@pytest.mark.parametrize(
    ("keys", "names"),
    [
        ({"serperapi": ""}, ["tavily"]),
        ({"serperapi": "dummy_api_key"}, ["tavily"]),
        ({"google_api_key": "k", "google_engine_id": "e"}, ["tavily"]),
        ({"serperapi": "k", "google_api_key": "k"}, ["serper"]),
        ({"searxng_base_url": "u", "tavily": "k"}, ["tavily", "searxng"]),
        ({"serperapi": "k", "search_provider": "Google"}, ["google", "serper"]),
    ],
)
def test_the_providers_follow_the_keys_and_google_must_be_named(keys, names):
    assert provider_names(Settings(keys)) == names


@pytest.mark.parametrize("failure", [Response(status=503), Response({}, delay_s=600)])
def test_the_next_service_takes_over_and_is_asked_first_from_then_on(failure, monkeypatch):
    monkeypatch.setattr(searcher, "HAND_OVER_S", 0.5)
    with (
        serve(lambda _: failure) as down,
        serve(lambda _: Response({"results": [SERPER_HIT]})) as up,
    ):
        request = request_with(
            {"tavily": "k", "tavily_base_url": down.url, "searxng_base_url": up.url}
        )
        searching, lines = Searcher(request), Lines()

        assert [searching(Search(query), lines, request.deadline) for query in "ab"] == [
            [HIT],
            [HIT],
        ]
        lines.hang_up()

    assert [(each["query"], each["service"]) for each in searching.failures] == [("a", "Tavily")]
    assert request.usage.summary()["search_calls"] == len(down.calls) + len(up.calls)


def test_a_provider_without_its_key_names_the_setting():
    with pytest.raises(SetupError, match="must set serperapi"):
        Searcher(request_with({"search_provider": "serper"}))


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
