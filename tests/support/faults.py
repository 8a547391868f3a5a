"""Ways for a service or a page to go wrong, for `Services.faults`."""

import gzip
import itertools

from support.loopback import Response, trickle
from support.openai_server import KEY, failure

HTML = "text/html"
SLOW = {
    "hangs": lambda call: Response(delay_s=60),
    "trickles": lambda call: Response(trickle(), content_type=HTML),
}
BROKEN = {
    **SLOW,
    "rate-limits": lambda call: failure(429, retry_after="600"),
    "has no credit": lambda call: failure(402, type="insufficient_quota"),
    "refuses the key": lambda call: failure(401),
    "answers HTML": lambda call: Response(f"<html>{KEY}</html>", content_type=HTML),
    "cuts its JSON off": lambda call: Response('{"choices": [{"me'),
    "never ends": lambda call: Response(itertools.repeat(b" " * 65_536)),
}
BAD_PAGES = {
    **SLOW,
    "is huge": lambda call: Response("<p>Bridge news. " * 2_000_000, content_type=HTML),
    "is endless": lambda call: Response(itertools.repeat(b"<div>" * 10_000), content_type=HTML),
    "is a bomb": lambda call: Response(
        gzip.compress(b" " * 50_000_000, 1), content_type=HTML, headers={"Content-Encoding": "gzip"}
    ),
    "redirects to itself": lambda call: Response(status=302, headers={"Location": call.path}),
}
