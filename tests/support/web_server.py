"""A loopback stand-in for Serper and the pages it finds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape

from support.loopback import Call, Response, serve


@dataclass(frozen=True)
class Story:
    """An invented article. A `response` is served in place of its page."""

    title: str
    text: str
    published: str = "2026-03-01"
    snippet: str = ""
    response: Response | None = None
    delay_s: float = 0

    @property
    def html(self) -> str:
        date = f'<meta property="article:published_time" content="{self.published}">'
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in self.text.split("\n"))
        return (
            f"<html><head><title>{escape(self.title)}</title>{date if self.published else ''}"
            f"</head><body><article>{paragraphs}</article></body></html>"
        )


STORIES = (
    Story(
        "Port Avel bridge nears completion",
        "Engineers lowered the last span of the Port Avel bridge into place on Friday.\n"
        "The harbour authority expects the bridge to open to traffic in June.",
    ),
    Story(
        "Load tests begin on the new bridge",
        "Forty loaded lorries were parked on the Port Avel bridge to test its deck.\n"
        "Inspectors have found no faults so far and will report next month.",
    ),
    Story(
        "Ferry crews fear for their jobs",
        "The Port Avel ferry will stop running a week after the bridge opens.\n"
        "Its sixty workers have asked the city for a guarantee of other work.",
    ),
)


@dataclass(frozen=True)
class Web:
    url: str
    calls: list[Call]

    @property
    def settings(self) -> dict[str, str]:
        return {
            "serperapi": "serper-test-key",
            "serper_base_url": self.url,
            "allow_private_hosts": "true",
            "reuse_s": "0",
        }

    @property
    def searches(self) -> list[Call]:
        return [call for call in self.calls if call.method == "POST"]

    @property
    def fetched(self) -> list[str]:
        return [call.path for call in self.calls if call.method == "GET"]


@contextmanager
def web_server(stories: Sequence[Story] = STORIES, search: Response | None = None) -> Iterator[Web]:
    """Every query finds every story, at /page/0 and so on, unless `search` is the reply."""

    def respond(call: Call) -> Response:
        if call.method == "GET":
            story = stories[int(call.path.rpartition("/")[2])]
            page = Response(story.html, content_type="text/html", delay_s=story.delay_s)
            return story.response or page
        hits = [
            {"title": story.title, "link": f"{server.url}/page/{number}", "snippet": story.snippet}
            for number, story in enumerate(stories)
        ]
        return search or Response({"news" if call.path == "/news" else "organic": hits})

    with serve(respond) as server:
        yield Web(server.url, server.calls)
