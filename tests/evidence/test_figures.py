"""Counters, tables, lists and live blogs, from the markup to the quotation."""

import json
import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prediction_sentence_embedding import Page, read_page, select_evidence
from prediction_sentence_embedding.pages.cleaning import clean_text

URL = "https://news.example/a"
AS_OF = date(2026, 6, 3)
PROSE = [
    f"The ministry of {trade} said in its report number {n} that the work in Valdoria goes on as "
    "planned, although its staff would welcome more money and some better weather."
    for n, trade in enumerate("health roads sport trade schools farms ports mines".split())
]
STORY = "".join(f"<p>{paragraph}</p>" for paragraph in PROSE)
NEWS = "The Port Avel bridge has passed 4,217 load tests, the harbour authority said."


def read(body, *, head="", around="<main><h1>Valdoria</h1>{}</main>"):
    html = f"<html><head><title>Valdoria</title>{head}</head><body>{around.format(body)}</body>"
    return read_page(html, URL)


def quoted(question, *pages, **budget):
    evidence = select_evidence(question, pages, as_of=AS_OF, **budget)
    return "\n".join(passage for source in evidence.sources for passage in source.passages)


@pytest.mark.parametrize("story", ["", STORY], ids=["alone", "in a story"])
@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<div><p>Total cases</p><p>2,073</p></div>", "Total cases: 2,073"),
        ("<div><span>Total cases</span><span>2,073</span></div>", "Total cases: 2,073"),
        ("<div><h2>2,073</h2><div>Total cases</div></div>", "2,073 Total cases"),
        ("<dl><dt>Cases<dd>2,073<dt>Status<dd>Open</dl>", "Cases: 2,073\nStatus: Open"),
        ("<div><b>Raised</b><div><i>$</i><i>4.2</i><i>M</i></div></div>", "Raised: $4.2M"),
        ("<div><b>Cases</b><div><i>2</i><i>,</i><i>0</i><i>7</i><i>3</i></div></div>", "2,073"),
        ('<div><b>Cases</b><span data-count="2073">0</span></div>', "Cases: 2073"),
        ('<div><b>Cases</b><b aria-hidden="true">2,073</b><i class="sr-only">x</i></div>', "2,073"),
        ("<p><label>Votes<br> cast:</label> <b>2,073</b></p>", "Votes cast: 2,073"),
        ("<div><p>Up</p><p>12</p><p>Down</p><p>3</p></div>", "Up: 12 | Down: 3"),
        ("<p><time datetime=2026-06-05>Friday</time><br>Snow: 9 cm", "Friday 2026-06-05 | Snow"),
        ("<p>1. Ferry, 41<br>2. Iron, 30<br>3. Snap, 26</p>", "1. Ferry, 41\n2. Iron, 30\n3."),
        (f"<h2>Top films</h2><ul>{'<li><a href=/a>Ferry</a>' * 3}</ul>", "Top films\n- Ferry"),
        ("<aside><div><p>Signatures</p><p>48,213</p></div></aside>", "Signatures: 48,213"),
        ("<h2>Top films</h2><ol><li>Ferry<li>Iron<li>Snap</ol>", "1. Ferry\n2. Iron\n3. Snap"),
        (
            "<ol reversed><li><a href=/a>Ferry</a><li>Iron<li>Snap</ol>",
            "3. Ferry\n2. Iron\n1. Snap",
        ),
        (
            "<div><div><b>Tuesday</b><i>Rain</i><i>18°</i></div>"
            "<div><b>Friday</b><i>Sun</i><i>24°</i></div></div>",
            "Tuesday | Rain | 18°\nFriday | Sun | 24°",
        ),
    ],
)
def test_a_short_line_is_read_with_its_label(markup, text, story):
    assert text in read(story + markup).text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("4.3<sup>7</sup> percent", "4.3 percent"),
        ('2,073<sup><a href="#n">[1]</a></sup> cases', "2,073 cases"),
        ('41<a href="#note-2">2</a> seats', "41 seats"),
        ('412<span class="footnote">3</span> seats', "412 seats"),
        ("41<sup>2</sup> seats", "41[2] seats"),
        ("3.8 × 10<sup>25</sup> steps", "3.8 × 10^25 steps"),
        ("10<sup>−3</sup> grams", "10^−3 grams"),
        ("4 km<sup>2</sup>", "4 km^2"),
        ("$19<sup>99</sup>", "$19.99"),
        ("5<sup>1</sup>/<sub>2</sub> points", "5 1/2 points"),
        ("the 21<sup>st</sup> of CO<sub>2</sub>", "the 21st of CO2"),
        ("<del>120</del><ins>85</ins> jobs", "85 jobs"),
        ('<span style="text-decoration: line-through">120</span> 85 jobs', "85 jobs"),
        ("<b>12</b><b>34</b>", "12 34"),
        ('412<a href="/notes#n"><sup>2</sup></a> seats', "412 seats"),
        ('10<a href="#n"><sup>2</sup></a> seats', "10 seats"),
        ("412<sup>10a</sup> seats", "412 seats"),
        ("412<sup>3; 4</sup> seats", "412 seats"),
        ("412<sup>2 lost</sup> seats", "412[2 lost] seats"),
        ("41<sub>2</sub> seats", "41[2] seats"),
        ("4.3<sup>7</sup>/100 people", "4.3/100 people"),
        ("3 × 10<sup><span>−</span>4</sup> grams", "3 × 10^−4 grams"),
        ("2<sup>82,589,933</sup> − 1", "2^82,589,933 − 1"),
        ("10<sup>7</sup>/10<sup>8</sup>", "10^7/10^8"),
        ("2<sup>1</sup>/<sub>2</sub> points", "2 1/2 points"),
        ("<math><msup><mn>10</mn><mn>26</mn></msup></math> steps", "10^26 steps"),
        ("<i>$</i><i>19</i><sup>99</sup>", "$19.99"),
        ("$19.<sup>99</sup>", "$19.99"),
        ("$19.<sup>12</sup> It rose", "$19. It rose"),
        ("19<sup>99</sup> €", "19.99 €"),
        ("1<wbr>234<wbr>567 cars", "1234567 cars"),
    ],
)
def test_a_figure_stays_whole(markup, text):
    assert (
        f"The office said {text} in all." in read(f"<p>The office said {markup} in all.</p>").text
    )


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        (
            "<tr><th>Pollster<th>Date<th>Green<tr><td rowspan=2>Norvik<td>20 May<td>41<br>2 seats"
            "<tr><td>27 May<td>33",
            "Pollster | Date | Green\nNorvik | 20 May | 41; 2 seats\nNorvik | 27 May | 33",
        ),
        (
            "<tr><th rowspan=2>Port<th colspan=2>2026<tr><th>Q1<th>Q2<tr><td>Avel<td><td>7",
            "Port | 2026 Q1 | 2026 Q2\nAvel | – | 7",
        ),
        (
            "<tr><th>Team<th>Won<th>Lost<tr><td colspan=3>East"
            "<tr><td><img alt=Avel><td colspan=2>0",
            "Team | Won | Lost\nEast\nAvel | 0 | 0",
        ),
        (
            "<tr><th>Team<th>Was<th>Now<tr><td>Avel<td class=line-through>9<td>12"
            "<tr><td>Holm<td hidden>0<td style=visibility:hidden>0<td>4",
            "Team | Was | Now\nAvel | – | 12\nHolm | – | 4",
        ),
        (
            "<thead><tr><th rowspan=3>Team<th>Won</thead>"
            "<tbody><tr><td rowspan=2>Avel<td rowspan=2>1<tr></tr><tr><td>Holm<td>3",
            "Team | Won\nAvel | 1\nHolm | 3",
        ),
        (
            "<tr><th>Team<th>Won<th>Lost<tr><td><table><tr><td><img><td>Avel</table><td><td>2",
            "Team | Won | Lost\nAvel | – | 2",
        ),
        ("<tr><td>A<td>1</table><table><tr><td>B<td>2", "A | 1\n---\nB | 2"),
    ],
)
def test_a_table_keeps_its_columns(rows, text):
    assert text in read(f"{STORY}<table>{rows}</table>").text


@given(st.lists(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=4), max_size=5))
def test_every_row_of_a_table_is_as_wide_as_the_others(spans):
    rows = ("".join(f"<td rowspan={r} colspan={c}>7" for r, c in row) for row in spans)
    text = read(f"<table><tr><th>A<th>B<tr>{'<tr>'.join(rows)}</table>").text
    assert len({line.count(" | ") for line in text.split("\n")} - {0}) <= 1


POSTS = {"17:40 GMT": "The ceasefire is still in force, the presidency says.", "15:05 GMT": NEWS}


@pytest.mark.parametrize(
    "post",
    [
        "<h3>{0}</h3><p>{1}</p>{2}",
        '<div class="post"><time>{0}</time><p>{1}</p>{2}</div>',
        "<article><h2>From the quay</h2><p>{1}</p>{2}<footer><time>{0}</time></footer></article>",
        "<li><h4>{0}</h4>{1}{2}</li>",
        '<li><div class="byline"><a href="/p">{0}</a></div><div><p>{1}</p>{2}</div></li>',
    ],
)
def test_every_entry_of_a_live_blog_is_quoted_under_its_time(post):
    more = [STORY[: len(STORY) // 2].rpartition("<p>")[0], f"<p>{PROSE[-1]}</p>"]
    page = read(
        "".join(post.format(*each, rest) for each, rest in zip(POSTS.items(), more, strict=True))
    )
    for question, time in (("Will the ceasefire hold?", "17:40"), ("Bridge tests?", "15:05")):
        text = quoted(question, page, max_words=21).replace("From the quay\n", "")
        assert f"{time} GMT\n{POSTS[f'{time} GMT']}" in text


def test_a_list_of_other_stories_with_their_times_is_no_live_blog():
    teaser = (
        "<li><time>1{0}:30</time><a href=/{0}>Ferry {0} is stuck on a sandbank off the quay</a>"
    )
    assert "sandbank" not in read(STORY + "".join(map(teaser.format, range(4)))).text


@pytest.mark.parametrize(
    "data",
    [
        {"@type": "NewsArticle", "articleBody": f"{NEWS} {PROSE[0]}"},
        {"@graph": [{"@type": "Person"}, {"articleBody": f"<p>{NEWS}</p><p>{PROSE[0]}</p>"}]},
        [{"liveBlogUpdate": [{"datePublished": "2026-06-01T10:00Z", "articleBody": NEWS}]}],
    ],
)
def test_an_article_in_json_ld_is_read_unless_the_page_shows_one(data):
    head = f'<script type="application/ld+json">{json.dumps(data)}</script>'
    assert NEWS in read('<div id="app">Loading</div>', head=head).text
    assert NEWS not in read(STORY, head=head).text


def test_markup_in_json_ld_is_read_as_a_pages_is():
    body = "<p>It is 10<sup>3</sup> m, not <del>12</del> 9.</p>Under <5% is left.\nIt opens soon."
    head = f'<script type="application/ld+json">{json.dumps({"articleBody": body})}</script>'
    text = read("", head=head, around="{}").text
    assert text == "It is 10^3 m, not 9.\nUnder <5% is left.\nIt opens soon."


def test_a_story_is_read_beside_a_long_consent_notice():
    notice = ["We and our 812 partners store and access information on your device."] + [
        f"Vendors may process personal data for purpose {n}, on the basis of legitimate interest."
        for n in range(14)
    ]
    markup = "".join(f"<p>{line}</p>" for line in notice)
    page = read(f"<div>{markup}</div><aside><p>{NEWS}</p></aside>", around="{}")
    assert page.text == clean_text("\n".join([*notice, NEWS])) == NEWS


def text_page(*lines):
    return Page(URL, text="\n".join([*PROSE[:4], *lines, *PROSE[4:]]))


@pytest.mark.parametrize(
    ("question", "lines"),
    [
        ("Will there be 2,100 measles cases?", ["## Measles", "Total cases", "2,073"]),
        ("Will Iron Harbor be the top film?", ["Top films", "1. Last Ferry", "2. Iron Harbor"]),
        ("Will Iron Harbor be the top film?", ["Top films", "Last Ferry", "Iron Harbor"]),
        ("Will it rain on Friday?", ["Friday", "Showers, with a high near 18."]),
        ("Will the Greens win?", ["| Party | Seats |", "|---|---|", "| Greens | 12 |"]),
        ("Will the Greens win?", ["Party\tSeats", "Greens\t12"]),
    ],
)
def test_short_lines_of_plain_text_keep_their_meaning(question, lines):
    words = re.findall(r"\w+", quoted(question, text_page(*lines), max_words=20))
    assert words == re.findall(r"\w+", " ".join(lines))


@pytest.mark.parametrize("day", ["{} June\nCloudy\nHigh {}", "### June {}\nCloudy. High near {}."])
def test_a_day_comes_with_the_whole_of_its_forecast(day):
    page = Page(URL, text="\n".join(day.format(n, n + 17) for n in range(3, 17)))
    text = quoted("Will it be hot on June 12?", page, max_words=10, deadline=date(2026, 6, 12))
    assert text == day.format(12, 29).removeprefix("### ")


def test_a_table_copied_as_text_keeps_its_empty_cells():
    text = clean_text("Poll\tGreen\tBlue\n\t\t44\nNotes\n\t\tIndented\n\t\tlines\nCases\t\t12")
    assert text == "Poll | Green | Blue\n– | – | 44\nNotes\nIndented\nlines\nCases | 12"


def test_a_row_deep_in_a_long_table_comes_with_its_header_and_the_leaders():
    rows = [f"{n} | Player {n} | {3000 - n}" for n in range(1, 1200)]
    rows[1000] = "1001 | Ilse Varga | 1999"
    page = text_page("## Ratings", "Rank | Name | Rating", *rows)
    text = quoted("Will Ilse Varga top the ratings?", page, max_tokens=600)
    assert text.count("Ratings\nRank | Name | Rating\n1 | Player 1 | 2999") == 1
    assert rows[1000] in text


def test_a_row_never_takes_the_header_of_the_table_before():
    page = text_page("Party | Seats", "Labour | 40", "---", "Port | Ships", "Avel | 7")
    assert quoted("How many ships at Avel?", page, max_words=8) == "Port | Ships\nAvel | 7"


def test_nothing_is_cut_when_all_fits():
    lines = ["Alert level", "Red", PROSE[0], "North", "3", "South", "3", PROSE[1], "Closed."]
    page = Page(URL, text="\n".join(lines))
    assert quoted("Will it erupt?", page, max_tokens=3000).split("\n") == lines


@pytest.mark.parametrize(
    "lines",
    [
        ["Total: 2,073"],
        [
            f"### {23 - n}:00\n"
            + ("Doctors count 2,073 sick with measles." if n == 5 else PROSE[n])
            for n in range(8)
        ],
        ["### 17:40", "Officials now count 2,073.", "### 15:05", "Nothing new has come in."],
    ],
)
def test_a_counter_or_the_latest_entry_is_not_crowded_out_by_prose_on_the_subject(lines):
    news = "Measles cases in Valdoria rose in district {0}{1}, said Dr Varga of clinic {1}{0}."
    texts = ("\n".join(news.format(page, n) for n in range(40)) for page in "ABCDE")
    pages = [Page(f"https://{n}.example", "", text, AS_OF) for n, text in enumerate(texts)]
    tracker = Page(URL, "Outbreak figures", "\n".join(lines))
    question = "Will measles cases in Valdoria pass 3,000?"
    assert "2,073" in quoted(question, *pages, tracker, max_tokens=3000)
