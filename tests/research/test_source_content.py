import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechsight_core.errors import BadRequest
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.research import choose_research
from prediction_sentence_embedding.research.supplied import MOST_CHARS, MOST_PAGES
from support.web_server import STORIES, Story, web_server

A, B = "https://a.example/1", "https://b.example/2"
HITS = [
    {"link": B, "title": "Second", "snippet": "A snippet.", "date": "Mar 3, 2026"},
    {"link": A, "title": "First", "snippet": "The whole..."},
]
CAPTURING = {"return_source_content": "true"}


@pytest.fixture
def supplied(request_with):
    def read(content, **kwargs):
        request = request_with(source_content=content, **kwargs)
        return choose_research(request).search([], request.deadline)

    return read


def test_none_means_search_and_empty_means_no_pages(supplied, request_with):
    assert choose_research(request_with(source_content=None)).origin == "live"
    assert supplied({}).pages == []


def test_pages_and_pdfs_are_read(supplied):
    content = {"mode": "raw", "pages": {A: STORIES[0].html}, "pdfs": {B: "A <b> of text."}}
    assert supplied(content).pages == [
        Page(A, STORIES[0].title, STORIES[0].text, date(2026, 3, 1)),
        Page(B, text="A <b> of text."),
    ]


@pytest.mark.parametrize("hits", [{"serper_response": {"organic": HITS}}, {"serper_results": HITS}])
def test_hits_give_order_titles_dates_and_snippets(supplied, hits):
    assert supplied({**hits, "pages": {A: "The whole article."}}).pages == [
        Page(B, "Second", "A snippet.", date(2026, 3, 3)),
        Page(A, "First", "The whole article."),
    ]


def test_later_pages_are_left_out_but_undated_ones_stay(supplied):
    pages = supplied({"serper_results": HITS}, context_date="2026-03-02").pages
    assert [page.url for page in pages] == [A]


@pytest.mark.parametrize(("context_date", "day"), [("2026-06-03", date(2026, 6, 1)), (None, None)])
def test_days_ago_count_from_the_requests_date_or_not_at_all(supplied, context_date, day):
    hits = [{"link": A, "title": "First", "date": "2 days ago"}]
    [page] = supplied({"serper_results": hits}, context_date=context_date).pages
    assert page.published == day


@pytest.mark.parametrize(
    ("stamp", "is_kept"),
    [
        ("2026-06-01T05:00:00Z", True),
        ("2026-06-01T14:00:00+09:00", True),
        ("2026-06-01", True),
        ("2026-06-01T22:00:00Z", False),
        ("2026-05-31T23:30:00-07:00", False),
        ("Mon, 01 Jun 2026 07:00:00 GMT", False),
    ],
)
def test_a_page_of_the_same_day_is_left_out_if_it_gives_a_later_time(supplied, stamp, is_kept):
    html = f'<meta property="article:published_time" content="{stamp}"><p>It has opened.</p>'
    hit = {"link": B, "title": "It has opened", "date": stamp}
    content = {"mode": "raw", "pages": {A: html}, "serper_results": [hit]}
    asked = {"context_date": "2026-06-01T06:00:00Z", "settings": CAPTURING}

    first = supplied(content, **asked)

    assert len(first.pages) == (2 if is_kept else 0)
    assert supplied(first.capture, **asked) == first


SNIPPET = "The Port Avel bridge opened to traffic on Tuesday, three months early."
WALL = "Quality journalism on any device. Pay a year upfront and save a fifth. " * 4
LEAD = "Drivers queued in Port Avel on Tuesday to see the bridge, whose towers stand over the bay."


@pytest.mark.parametrize(
    ("text", "title", "read"),
    [
        (WALL.strip(), "Bridge opens", SNIPPET),
        (LEAD, "Own title", f"{SNIPPET}\n{LEAD}"),
        (f"{LEAD} {SNIPPET}", "Own title", f"{LEAD} {SNIPPET}"),
        ((WALL * 9).strip(), "Own title", (WALL * 9).strip()),
    ],
    ids=["wall", "opening only", "whole", "long"],
)
def test_a_short_page_gives_way_to_its_snippet_or_gains_it(supplied, text, title, read):
    hit = {"link": A, "title": "Bridge opens", "snippet": SNIPPET}
    html = f"<title>Own title</title><p>{text}</p>"
    [page] = supplied({"mode": "raw", "pages": {A: html}, "serper_results": [hit]}).pages
    assert (page.title, page.text) == (title, read)


def test_a_capture_fits_a_delivery_and_replays_exactly(gather, supplied):
    long = "\n".join(f"第{n}段 says that the “bridge” is on its way." for n in range(1200))
    stories = [
        *(Story(f"Long {n}", f"Part {n}.\n{long}") for n in range(3)),
        *STORIES,
        Story("Blocked", "", "", snippet="It opens in May. Subscribe now for more."),
    ]
    with web_server(stories) as web:
        live = gather({**web.settings, **CAPTURING}, ["more", "yet more"])
    delivered = json.dumps(live.capture, sort_keys=True)

    replay = supplied(json.loads(delivered), settings=CAPTURING)

    assert len(live.pages) == len(stories)
    assert len(delivered) < 160_000
    assert (replay.pages, replay.capture) == (live.pages, live.capture)


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        ("text", "Send a JSON object"),
        ({"mode": "html"}, "cleaned or raw"),
        ({"pages": [A]}, "Send a JSON object"),
        ({"pages": {A: 5}}, "Send text"),
        ({"pages": {"": "text"}}, "address"),
        ({"pages": {f"{A}{n}": "" for n in range(MOST_PAGES + 1)}}, "Send fewer"),
        ({"pages": {A: "x" * (MOST_CHARS["cleaned"] + 1)}}, "Send less"),
    ],
)
def test_bad_content_is_refused_with_a_remedy(supplied, content, remedy):
    with pytest.raises(BadRequest, match=remedy):
        supplied(content)


NAMES = "mode pages pdfs mechsight queries serper_response organic serper_results link date".split()
SHAPES = st.recursive(
    st.none() | st.integers() | st.text(max_size=20) | st.just("raw"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES), inner),
    max_leaves=8,
)


@given(content=st.dictionaries(st.sampled_from(NAMES), SHAPES, max_size=3))
def test_any_json_is_refused_or_replays_exactly(supplied, content):
    try:
        first = supplied(content, settings=CAPTURING)
    except BadRequest:
        return
    assert supplied(first.capture, settings=CAPTURING) == first
