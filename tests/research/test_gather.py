import json
import time
from concurrent.futures import Future
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from mechsight_core.deadline import start
from mechsight_core.errors import DeadlineExceeded, ServiceError, SetupError
from prediction_sentence_embedding.research import live
from prediction_sentence_embedding.web.crawl import Patience
from support.loopback import Response, serve, trickle
from support.web_server import STORIES, Story, web_server

EXAMPLES = Path(__file__).parents[2] / "examples"
BLOCKED = Response("No", 403, "text/html")


def titles(gathered):
    return [page.title for page in gathered.pages]


def test_pages_come_read_and_in_search_order(gather):
    with web_server([replace(STORIES[0], delay_s=0.1), *STORIES[1:]]) as web:
        gathered = gather(web.settings, ["bridge opening", "Bridge  opening", ""])

    assert [(page.text, page.published) for page in gathered.pages] == [
        (story.text, date(2026, 3, 1)) for story in STORIES
    ]
    assert gathered.queries == ["Will the Port Avel bridge open by June?", "bridge opening"]
    assert len(web.fetched) == len(STORIES)
    assert gathered.capture is None


def test_pages_are_fetched_while_the_queries_are_being_written(gather):
    def write_once_fetched():
        while len(web.fetched) < len(STORIES):
            time.sleep(0.01)
        return ["late query"]

    with web_server() as web:
        assert "late query" in gather(web.settings, start(write_once_fetched)).queries


@pytest.mark.parametrize("fails", [True, False], ids=["failed", "never written"])
def test_without_queries_the_question_alone_is_searched(gather, fails):
    queries = Future()
    if fails:
        queries.set_exception(ServiceError("No model."))
    with web_server() as web:
        gathered = gather(web.settings, queries, seconds=3)
    assert (len(gathered.queries), len(gathered.pages)) == (1, len(STORIES))


@pytest.mark.parametrize(
    "response",
    [
        BLOCKED,
        Response("", content_type="text/html"),
        Response("<p>Please enable JavaScript to go on.</p>", content_type="text/html"),
        Response(bytes(range(256)) * 50, content_type="text/html"),
    ],
    ids=["blocked", "empty", "wall", "binary"],
)
def test_the_snippet_stands_in_for_an_unreadable_page(gather, response):
    with web_server([Story("Title", "", snippet="It opens in May.", response=response)]) as web:
        [page] = gather(web.settings).pages
    assert (page.title, page.text) == ("Title", "It opens in May.")


def test_private_pages_are_not_fetched_by_default(gather):
    with web_server() as web:
        gathered = gather({**web.settings, "allow_private_hosts": ""})
    assert not web.fetched
    assert [page.text for page in gathered.pages] == [""] * len(STORIES)


def test_a_straggler_is_dropped_once_there_is_enough(gather, our_threads_end, monkeypatch):
    monkeypatch.setattr(live, "PAGE", Patience(0, 600))
    stuck = Story("Stuck", "", snippet="Snippet", response=Response(b"Page", delay_s=600))
    with web_server([stuck, *STORIES]) as web:
        gathered = start(gather, web.settings, ["more"], seconds=600).result(timeout=20)
        assert our_threads_end()
    assert [page.text for page in gathered.pages] == ["Snippet", *(s.text for s in STORIES)]


def test_a_trickling_search_is_hung_up_on(gather, our_threads_end):
    with serve(lambda _: Response(trickle())) as server:
        with pytest.raises(DeadlineExceeded, match="search service"):
            gather({"tavily_base_url": server.url}, seconds=0.5)
        assert our_threads_end()


def test_finding_nothing_is_not_a_failure(gather):
    with web_server([]) as web:
        assert gather(web.settings).pages == []


def test_a_search_that_failed_outright_is_an_error(gather):
    with web_server(search=BLOCKED) as web, pytest.raises(ServiceError, match="Serper"):
        gather(web.settings, ["more"])


@pytest.mark.parametrize(
    ("context_date", "kept"),
    [
        ("2026-03-10", ["Before", "Same day"]),
        ("2026-03-10T09:00:00Z", ["Before"]),
        ("2026-03-11T01:00:00+09:00", ["Before"]),
    ],
)
def test_a_search_of_the_past_keeps_only_pages_known_by_then(gather, context_date, kept):
    touched = '<meta property="article:modified_time" content="2026-03-11">' + STORIES[0].html
    stories = [
        Story("Before", "The bridge may open soon.", "2026-03-09"),
        Story("Same day", "The bridge opens tonight.", "2026-03-10"),
        Story("After", "The bridge has opened.", "2026-03-11"),
        Story("Undated", "Work began on 3 March 2022 and it has now opened.", ""),
        Story("Touched", "", response=Response(touched, content_type="text/html")),
    ]
    with web_server(stories) as web:
        assert titles(gather(web.settings, ["more"], context_date=context_date)) == kept
    assert len(web.fetched) == len(stories)
    assert all("tbs" in call.json for call in web.searches)


def test_a_search_of_the_present_keeps_undated_pages(gather):
    with web_server([Story("Undated", "The bridge is nearly done.", "")]) as web:
        assert titles(gather(web.settings)) == ["Undated"]


def test_one_of_the_first_searches_is_limited_to_recent_days(gather):
    with web_server() as web:
        gather(web.settings, ["more"])
    assert sorted(call.json.get("tbs", "") for call in web.searches) == ["", "", "", "", "qdr:w"]


def test_failed_searches_and_pages_are_named(gather, services):
    services.faults["search"] = lambda call: Response(status=502) if call.json["q"] == "b" else None
    services.faults["page"] = lambda call: BLOCKED if call.path == "/page/1" else None

    found = gather(services.settings, ["b"])

    assert len(found.pages) == len(STORIES)
    assert [(each["query"], each["service"]) for each in found.failed_searches] == [("b", "Serper")]
    assert found.failed_pages == [
        {"url": f"{services.url}/page/1", "error": "It answered HTTP 403."}
    ]


def test_the_example_pages_are_found_for_the_example_request(gather):
    example = json.loads((EXAMPLES / "forecast_request.json").read_text())
    asked = {name: example[name] for name in ("prompt", "context_date")}

    pages = gather({"pages_dir": EXAMPLES / "pages"}, ["bridge"], **asked).pages

    assert len(pages) == 4
    assert all(page.published and page.site.endswith(".example") for page in pages)


def test_saved_pages_are_matched_by_their_words_and_named_without_their_folder(gather, tmp_path):
    (tmp_path / "notes.TXT").write_text("The Port Avel bridge is nearly done.", "utf-16")
    (tmp_path / "later.html").write_text(replace(STORIES[0], published="2026-04-01").html)
    (tmp_path / "soup.md").write_text("Leeks make good soup.")

    [page] = gather({"pages_dir": tmp_path}, context_date="2026-03-10").pages

    assert (page.url, page.text) == ("notes.TXT", "The Port Avel bridge is nearly done.")


def test_a_saved_page_counts_once_its_day_has_ended(gather, tmp_path):
    (tmp_path / "news.html").write_text(STORIES[0].html)
    assert not gather({"pages_dir": tmp_path}, context_date="2026-03-01T06:00:00Z").pages
    assert gather({"pages_dir": tmp_path}, context_date="2026-03-01").pages


def test_an_empty_folder_is_the_operators_mistake(gather, tmp_path):
    with pytest.raises(SetupError, match="pages_dir holds 0"):
        gather({"pages_dir": tmp_path})
