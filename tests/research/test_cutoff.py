"""No sign of a later date gets past the cut-off, wherever the page came from."""

import pytest

from support.loopback import Response, serve
from support.web_server import Story, web_server

ON = "2026-03-10"
LATE = "The Port Avel bridge opened this morning to 7,514 cars."
EARLY = Story("Tests", "The Port Avel bridge has passed its load tests.")
SIGNS = [
    "Published 20 March 2026\n{}",
    "Updated 3/20/2026 10:00 AM\n{}",
    "{}\nLast updated on 20 March 2026.",
    "{}\nUpdate: March 20, 2026",
    "{}\nThis page was last edited on 20 March 2026, at 09:14 (UTC).",
]
FRONT_MATTER = "---\ntitle: Opening\ndate: 2026-03-20\n---\n{}"


def says_it_opened(found):
    assert any("load tests" in page.text for page in found.pages)
    return any("7,514" in page.text for page in found.pages)


@pytest.mark.parametrize("sign", [*SIGNS, "Updated 2 hours ago\n{}"])
def test_a_live_page_with_a_later_sign_is_left_out(gather, sign):
    with web_server([EARLY, Story("Opening", sign.format(LATE), "2026-01-05")]) as web:
        assert not says_it_opened(gather(web.settings, context_date=ON))
        assert says_it_opened(gather(web.settings))


@pytest.mark.parametrize("sign", [*SIGNS, FRONT_MATTER])
def test_a_saved_page_with_a_later_sign_is_left_out(gather, sign, tmp_path):
    (tmp_path / "early.md").write_text(EARLY.text)
    (tmp_path / "late.md").write_text(sign.format(LATE))
    assert not says_it_opened(gather({"pages_dir": tmp_path}, context_date=ON))
    assert says_it_opened(gather({"pages_dir": tmp_path}))


@pytest.mark.parametrize("kind", ["pages", "pdfs"])
@pytest.mark.parametrize(
    ("path", "sign"), [("2026/03/20/opening", "{}"), *(("b", s) for s in [*SIGNS, FRONT_MATTER])]
)
def test_a_supplied_page_with_a_later_sign_is_left_out(gather, kind, path, sign):
    content = {
        kind: {"https://a.example/": EARLY.text, f"https://b.example/{path}": sign.format(LATE)}
    }
    assert not says_it_opened(gather({}, source_content=content, context_date=ON))
    assert says_it_opened(gather({}, source_content=content, context_date="2026-03-21"))


def test_a_later_byline_outside_the_articles_text_outweighs_the_markup(gather):
    byline = '<body><h1>Opening</h1><div class="meta">Published 20 March 2026</div>'
    late = Story("Opening", "\n".join(f"{LATE} It is day {n} of the festival." for n in range(9)))
    pages = {
        "https://a.example/": EARLY.html,
        "https://b.example/": late.html.replace("<body>", byline),
    }
    content = {"mode": "raw", "pages": pages}
    assert not says_it_opened(gather({}, source_content=content, context_date=ON))
    assert says_it_opened(gather({}, source_content=content, context_date="2026-03-20"))


def test_a_supplied_hits_later_date_outweighs_its_pages_own(gather):
    content = {
        "mode": "raw",
        "pages": {"https://a.example/": EARLY.html, "https://b.example/": Story("", LATE).html},
        "serper_results": [{"link": "https://b.example/", "date": "Mar 20, 2026"}],
    }
    assert not says_it_opened(gather({}, source_content=content, context_date=ON))


def test_a_live_hit_with_a_later_date_is_not_even_fetched(gather):
    with web_server([EARLY, Story("Opening", LATE)]) as pages:
        hits = [
            {"link": f"{pages.url}/page/0"},
            {"link": f"{pages.url}/page/1", "date": "1 day ago"},
        ]
        with web_server(search=Response({"news": hits})) as web:
            assert not says_it_opened(gather(web.settings, context_date=ON))
    assert pages.fetched == ["/page/0"]


def test_hits_keep_their_dates_for_a_request_dated_in_the_future(gather):
    days = ("Jun 4, 2127", "Jun 6, 2127")
    hits = [{"link": f"https://a.example/{day[4]}", "title": "News", "date": day} for day in days]
    found = gather({}, source_content={"serper_results": hits}, context_date="2127-06-05")
    assert [str(page.published) for page in found.pages] == ["2127-06-04"]


@pytest.mark.parametrize(
    "day", ["3/20/2026", "20.03.2026", "March 20th, 2026", "20 mars 2026", "4/3/2026", "April 2026"]
)
def test_a_hits_date_counts_in_any_spelling_and_under_any_form_of_its_address(gather, day):
    content = {
        "pages": {"https://a.example/": EARLY.text, "https://b.example/news": LATE},
        "serper_results": [{"link": "http://www.b.example/news/?utm_source=x", "date": day}],
    }
    assert not says_it_opened(gather({}, source_content=content, context_date=ON))


@pytest.mark.parametrize("query", ["Will the Port Avel bridge open by June?", "another"])
def test_the_latest_of_a_pages_hits_counts(gather, query):
    def search(call):
        is_later = call.json["q"] == query and call.path == "/search"
        late = {"link": f"{pages.url}/page/1", "date": "yesterday" if is_later else "Mar 1, 2026"}
        return Response(
            {key: [{"link": f"{pages.url}/page/0"}, late] for key in ("news", "organic")}
        )

    with web_server([EARLY, Story("Opening", LATE)]) as pages, serve(search) as service:
        settings = {**pages.settings, "serper_base_url": service.url}
        assert not says_it_opened(gather(settings, ["another"], context_date=ON))


def test_a_title_may_tell_of_a_later_update(gather):
    hit = {"link": "https://b.example/", "title": "Live, updated March 20, 2026", "snippet": LATE}
    content = {"pages": {"https://a.example/": EARLY.text}, "serper_results": [hit]}
    assert not says_it_opened(gather({}, source_content=content, context_date=ON))


def test_the_address_that_a_redirect_ends_at_counts(gather):
    with serve(lambda _: Response(Story("Opening", LATE).html, content_type="text/html")) as site:
        moved = Response(status=302, headers={"Location": f"{site.url}/2026/03/20/opening"})
        with web_server([EARLY, Story("Opening", "", response=moved)]) as web:
            assert not says_it_opened(gather(web.settings, context_date=ON))
            assert says_it_opened(gather(web.settings))
