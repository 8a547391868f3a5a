from datetime import date, datetime, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prediction_sentence_embedding.pages.read import read_saved_page, read_text_page

URL = "https://news.example/bridge"
NEWS = "The Port Avel bridge has passed its load tests, the harbour authority said."
DAY = date(2026, 6, 20)
SAVED_AT = datetime(2026, 6, 20, 15, tzinfo=timezone.utc)


@pytest.mark.parametrize(
    "opening",
    [
        "Published 20 June 2026\n",
        "Bridge passes its tests\nPosted on Saturday, June 20th, 2026 at 9:00 am\n",
        "# Bridge passes its tests\n\n*20 June 2026*\n",
        "By Dana Whitlock, Jun. 20, 2026\n",
        "Harbour Times | 20/06/2026\n",
        "Date: Sat, 20 Jun 2026 10:00:00 +0000\n",
        "2026-06-20T10:00:00Z\n",
        "Jun 20, 2026 — ",
        "3 hours ago ... ",
        "PORT AVEL, June 20, 2026 (Wire) - ",
        "Port Avel, 20 June 2026 – ",
        "June 20, 2026: ",
        "20 de junio de 2026\n",
        "---\ntitle: Bridge\nevent: 2026-06-25\ndate: 2026-06-20\n---\n",
        '+++\npublishDate = "2026-06-20"\n+++\n',
    ],
)
def test_text_is_dated_by_its_opening(opening):
    page = read_text_page(opening + NEWS, URL, SAVED_AT)
    assert page.published == page.last_day == DAY


@pytest.mark.parametrize(
    "path", ["2026/06/20/a", "2026/jun/20/a", "a-2026-06-20/", "20260620/a", "a?day=2026-06-20"]
)
def test_text_is_dated_by_its_address(path):
    assert read_text_page(NEWS, f"https://news.example/{path}").published == DAY


@pytest.mark.parametrize(
    "line",
    [
        "Updated 6/20/2026 10:00 AM",
        "Last updated on 20 June 2026.",
        "UPDATED: 10:32 BST, Sat 20 June 2026",
        "Updated 10:32 a.m. ET June 20, 2026",
        "Updated 2 hours ago",
        "Updated 5m ago",
        "Last updated\n20.06.2026",
        "**Last modified:** 2026-06-20",
        "This page was last edited on 20 June 2026, at 10:15 (UTC).",
        "Last edited by Dana Whitlock on 20-Jun-2026",
        "Update (June 20, 2026): the bridge is open.",
        "Update: On 20 June 2026 the bridge opened.",
        "June 20, 2026 update: the bridge is open.",
        "Published 5 January 2026, updated 20 June 2026",
        "Editor's note: This story was updated on June 20, 2026 with the toll.",
        "Edit: 20 June 2026",
        "Last changed:20 June 2026",
        "Updated 10.32am Eastern Time, June 20, 2026",
        "Updated less than a minute ago",
        "Figures as of June 20, 2026",
        "Aktualisiert am 20. Juni 2026",
    ],
)
def test_an_update_is_found_in_any_usual_spelling(line):
    assert read_text_page(f"{NEWS}\n{line}\n{NEWS}", URL, SAVED_AT).modified == DAY


@pytest.mark.parametrize(
    ("line", "latest"),
    [
        ("Updated 3/6/2026", date(2026, 6, 3)),
        ("UPDATE 6/20: the bridge is open.", DAY),
        ("Updated June 20", DAY),
        ("Last updated: June 2026", date(2026, 6, 1)),
        ("The plan was updated on 20 June 2026.", DAY),
        ("Update: the bridge opened on June 20, 2026.", DAY),
    ],
)
def test_a_doubtful_sign_is_heeded_but_not_shown(line, latest):
    page = read_text_page(f"Published 5 January 2026\n{NEWS}\n{line}", URL)
    assert (page.modified, page.last_day) == (None, latest)


@pytest.mark.parametrize(
    "line",
    [
        "The bridge opens on 20 June 2026.",
        "Election on 20 June 2026",
        "20 June 2026 is the day of the vote.",
        "Next launch\n20 June 2026",
        "20 June 2026: the bridge is to be opened.",
        "Deadline: 20 June 2026",
        "Release date: 20 June 2026",
        "Next update: 20 June 2026",
        "The figures will be updated on 20 June 2026.",
        "The results will be published on 20 June 2026.",
        "The bank gives an update on 20 June 2026.",
        "Update: the vote has been moved to 20 June 2026.",
        "Updated timetable for 20 June 2026",
        "As of 20 June 2026, tolls will double.",
        "The toll on the bridge doubles as of 20 June 2026.",
        "Day | Tide\n20 June 2026 | High",
        "Updated 2 hours ago",
    ],
)
def test_a_coming_event_does_not_date_the_page(line):
    assert read_text_page(f"{line}\n{NEWS}", URL).last_day is None


def test_the_time_of_an_update_counts_in_utc():
    page = read_text_page("Updated June 20, 2026 9:30 PM EDT", URL)
    assert (page.modified, page.stamped.isoformat()) == (DAY, "2026-06-21T01:30:00+00:00")


WORDS = "updated Update: 20 June 2026 2026-02-30 6/7/26 25:61 9pm ago 999 years --- date: \n | İ"


@given(st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=5), max_size=20))
def test_text_that_was_read_reads_the_same_again(words):
    page = read_text_page(" ".join(words), URL, SAVED_AT)
    assert read_text_page(page.text, URL, SAVED_AT) == page


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_any_line_ending_will_do(ending):
    text = f"---\ndate: 2026-06-20\n---\n{NEWS}"
    assert read_text_page(text.replace("\n", ending), URL) == read_text_page(text, URL)


def test_an_update_with_no_year_soon_after_the_supposed_saving_is_not_last_years():
    page = read_text_page(f"{NEWS}\nUpdate (June 25): it opened.", URL, SAVED_AT)
    assert page.last_day == date(2026, 6, 25)


@pytest.mark.parametrize("suffix", ["html", "md"])
def test_a_saved_page_is_dated_by_its_name(tmp_path, suffix):
    (path := tmp_path / f"2026-06-20-opening.{suffix}").write_text(f"<p>{NEWS}</p>")
    assert read_saved_page(path).published == DAY
