"""The text worth reading on a page: its article, entries, counters, tables and lists."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, takewhile

from lxml.html import HtmlElement

from prediction_sentence_embedding.pages.cleaning import consent_notices
from prediction_sentence_embedding.pages.read.boxes import Boxes, Place
from prediction_sentence_embedding.pages.read.data import data_lines, is_byline, with_labels
from prediction_sentence_embedding.pages.read.entries import Entry, find_feeds
from prediction_sentence_embedding.pages.read.lines import Line
from prediction_sentence_embedding.pages.read.prose import article_lines
from prediction_sentence_embedding.pages.shapes import TABLE_END

POINTS_AWAY = re.compile(
    r"\W*(?:(?:read|see|watch)(?: (?:more|also|next))?|also read"
    r"|related(?: \w+)?|more|photo|image|credit|tags?) ?:"
    r"|\W*(?:follow (?:us|him|her)|click here|share this|like us on"
    r"|write to \w+ \w+ at|download the .{0,30}app)\b",
    re.IGNORECASE,
)
LEAST_MENU_LINKS = 6
LEAST_STORY_CHARS = 200  # with less prose than this, none was found
LEAST_ARTICLE_CHARS = 700  # with less, the page is about something else, and is read whole
MOST_STEPS_TO_HEADLINE = 3  # from the box of an article; an <h1> further off is the site's name


def article_text(tree: HtmlElement, lines: list[Line], boxes: Boxes, title: str) -> str:
    lines = _without_consent_notices(lines)
    own = [line for line in lines if boxes.place(line.box) < Place.FOREIGN]
    article = _trimmed(article_lines(lines, boxes), lines, boxes)
    story = [line for line in lines if line in article and line.is_prose]
    inside = set(_centre(tree, story, boxes).iter())
    central = [line for line in own if line.box in inside and boxes.place(line.box) is Place.OWN]
    has_story, is_article = _size(story) >= LEAST_STORY_CHARS, _size(story) >= LEAST_ARTICLE_CHARS
    near = {*article, *(central if has_story else own)}
    feeds = (feed for feed in find_feeds(own) if not near.isdisjoint(chain(*feed)))
    entries = list(chain(*feeds))

    chosen = article | _later_parts(lines, article)
    chosen.update(entry[0] for entry in entries)
    chosen.update(line for line in chain(*entries) if not line.is_link)
    chosen.update(with_labels(data_lines(central, own), own))
    chosen.update(() if has_story else (line for line in own if line.is_prose))
    chosen.update(() if is_article else filter(_tells_something, central))
    for headline in (line for line in lines if line.is_heading and line.box is boxes.headline):
        if title and (is_article or headline.text.casefold() in title.casefold()):
            chosen.discard(headline)  # the title stands for it
    return "\n".join(_written([line for line in lines if line in chosen], entries))


def _tells_something(line: Line) -> bool:
    return line.is_prose or not (line.is_link or line.is_headline or is_byline(line.text))


def _size(lines: Iterable[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _without_consent_notices(lines: list[Line]) -> list[Line]:
    """A long one would be taken for the article."""
    runs = consent_notices([line.text for line in lines])
    notices = {at for run in runs if len(run) > 1 for at in run}
    return [line for at, line in enumerate(lines) if at not in notices]


def _trimmed(article: set[Line], lines: list[Line], boxes: Boxes) -> set[Line]:
    """Without the teasers, menus and captions that trafilatura let through."""
    stray = {line for line in article if line.is_headline or boxes.place(line.box) > Place.OWN}
    stray.update(line for line in article if POINTS_AWAY.match(line.text))
    for is_link, run in groupby(lines, lambda line: line.is_link):
        stray.update(links if is_link and len(links := list(run)) >= LEAST_MENU_LINKS else ())
    rest = article - stray
    return rest if _size(rest) > min(2 * _size(stray & article), LEAST_ARTICLE_CHARS) else article


def _centre(tree: HtmlElement, story: list[Line], boxes: Boxes) -> HtmlElement:
    """The smallest box that holds the story and its headline."""
    parts = [line.box for line in story[:1] + story[len(story) // 2 :][:1]]
    around_story = _shared_boxes(parts)
    around_both = _shared_boxes(parts if boxes.headline is None else [*parts, boxes.headline])
    is_far = len(around_story) - len(around_both) > MOST_STEPS_TO_HEADLINE
    if is_far and _size(story) >= LEAST_ARTICLE_CHARS:
        return around_story[-MOST_STEPS_TO_HEADLINE]
    if _size(story) < LEAST_STORY_CHARS:
        return next(tree.iter("main"), tree)
    return around_both[-1] if around_both else tree


def _shared_boxes(parts: list[HtmlElement]) -> list[HtmlElement]:
    """Outermost first."""
    steps = zip(*([*part.iterancestors()][::-1] for part in parts), strict=False)
    return [step[0] for step in takewhile(lambda step: len(set(step)) == 1, steps)]


def _later_parts(lines: list[Line], article: set[Line]) -> set[Line]:
    """Some sites cut an article into like boxes between adverts. trafilatura takes the first."""
    paragraphs = (line for line in lines if line.box.tag == "p")
    parts = [
        ((next(box.iterancestors("article"), None), box.get("class")), list(inside))
        for box, inside in groupby(paragraphs, lambda line: line.box.getparent())
    ]
    parts = [(kind, inside) for kind, inside in parts if None not in kind and inside[1:]]
    taken = [at for at, (_, inside) in enumerate(parts) if not article.isdisjoint(inside)]
    later = parts[taken[-1] + 1 :] if taken else []
    return {line for kind, inside in later if kind == parts[taken[0]][0] for line in inside}


def _written(lines: list[Line], entries: list[Entry]) -> Iterator[str]:
    """In the page's order, but for an entry's time, which comes first."""
    stamps = {line: entry[0] for entry in entries for line in entry}
    done = set()
    last = None
    for line in lines:
        if (stamp := stamps.get(line)) and stamp not in done:
            done.add(stamp)
            yield f"### {stamp.text}"
        if last and line.kind == last.kind == "row" and line.box is not last.box:
            yield TABLE_END
        if line is not stamp:
            yield str(line)
        last = line
