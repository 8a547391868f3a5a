"""Prediction markets and their mirrors. As evidence, a price would count twice."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from prediction_sentence_embedding.pages.cleaning import SENTENCE_GAP
from prediction_sentence_embedding.pages.page import Page

# Anywhere in a host's name: mirrors and trackers borrow it.
BRANDS = re.compile(
    r"polymarket|polym\.trade|kalshi|metaculus|predictit|electionbettingodds|prediction-?markets?"
    r"|polywhaler?|polyscalping|predictfolio|metaforecast|oddschecker|oddsportal"
)
SITES = re.compile(
    r"""(?:^|\.)(?:
        manifold\.markets|omen\.eth(?:\.\w+)?|aiomen\.eth(?:\.\w+)?|presagio\.[\w.]+|seer\.pm
        |predict\.olas\.network|limitless\.exchange|myriad\.markets|opinion\.trade|predict\.fun
        |poly\.market|futuur\.com|smarkets\.com|betfair\.[\w.]+|gjopen\.com|hypermind\.com
        |infer-pub\.com|randforecastinginitiative\.org|forecastex\.com|insightprediction\.com
        |goodjudgment\.(?:com|io)|augur\.net|zeitgeist\.pm|azuro\.org|hashdive\.com|oddspedia\.com
    )\.?$""",
    re.VERBOSE,
)
# Brokers and exchanges list markets in one section, and archives hold another site's address.
SECTIONS = re.compile(
    r"/(?:prediction-?markets?|event-contracts|polymarket|kalshi)/"
    r"|/(?:www\.)?(?:polymarket\.com|kalshi\.com|manifold\.markets|metaculus\.com)\b"
    r"|//(?:[\w-]+\.)*(?:coinbase|phantom|crypto|gemini|robinhood|draftkings|fanduel)\.com"
    r"/(?:[\w-]+/){0,2}predict"
)
# A copy at any address keeps the market's own title, or its buttons.
NAME = "(?:polymarket|kalshi|manifold(?: markets)?|metaculus|predictit)"
TITLE = re.compile(rf"(?i)[|·•–—-] ?{NAME}(?:\.com)?\s*$|^{NAME} [|·•]")
BUTTONS = re.compile(r"Yes\W{0,3}\d[\d.]{0,4} ?¢\W{0,3}(?:Buy )?No\W{0,3}\d[\d.]{0,4} ?¢")

MARKETS = ("polymarket", "kalshi", "metaculus", "predictit", "manifold market", "prediction market")
SHARE = re.compile(r"(?i)\d ?(?:%|¢|per ?cent|cents?\b)")
ODDS = re.compile(
    r"(?i)\b(?:chances?|odds|probabilit|likel|impl[iy]|pric(?:e|ing)|favou?rite|traders|bettors"
    r"|g[ia]ves?\b|giving|puts?\b)"
)


def is_odds_site(page: Page) -> bool:
    site = page.site or page.url.lower()  # a saved page may have only its file's name
    return bool(
        BRANDS.search(site)
        or SITES.search(site)
        or SECTIONS.search(unquote(page.url).lower())
        or TITLE.search(page.title)
        or BUTTONS.search(page.text)
    )


def without_odds(page: Page) -> Page:
    """News that reports a market's price stays, less the sentences that do."""
    return replace(page, title=_without_odds(page.title), text=_without_odds(page.text))


def _without_odds(text: str) -> str:
    if not _names_a_market(text):
        return text
    lines = (
        " ".join(_unpriced(line)) if _names_a_market(line) else line for line in text.split("\n")
    )
    return "\n".join(filter(None, lines))


def _unpriced(line: str) -> Iterator[str]:
    """Odds are a market's in the sentence that names it, and in those that run on from there."""
    runs_on = False
    for sentence in SENTENCE_GAP.split(line):
        is_named = _names_a_market(sentence)
        is_price = (is_named or runs_on) and SHARE.search(sentence) and ODDS.search(sentence)
        runs_on = bool(is_named or is_price)
        if not is_price:
            yield sentence


def _names_a_market(text: str) -> bool:
    return any(map(text.lower().__contains__, MARKETS))
