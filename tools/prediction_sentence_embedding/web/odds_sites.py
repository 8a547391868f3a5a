"""Prediction markets and their mirrors. As evidence, a price would count twice."""

import re
from urllib.parse import unquote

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
# A copy at any address keeps the market's own title.
TITLE = re.compile(r"(?i)(?:[|·•–—-] ?(?:polymarket|kalshi|manifold(?: markets)?|metaculus))\s*$")


def is_odds_site(page: Page) -> bool:
    site = page.site or page.url.lower()  # a saved page may have only its file's name
    return bool(
        BRANDS.search(site)
        or SITES.search(site)
        or SECTIONS.search(unquote(page.url).lower())
        or TITLE.search(page.title)
    )
