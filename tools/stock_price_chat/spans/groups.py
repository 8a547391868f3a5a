"""Names that stand for one or more listings."""

SEVEN = "AAPL MSFT GOOGL AMZN NVDA META TSLA"
MEMBERS = {
    "magnificent seven, magnificent 7, mag seven, mag 7, mag7": SEVEN,
    "faang": "META AAPL AMZN NFLX GOOGL",
    "fang stocks": "META AMZN NFLX GOOGL",
    "faamg, gafam, mamaa": "META AAPL AMZN MSFT GOOGL",
    "major indices, major indexes, major averages, major us indices, major us indexes, "
    "main indices, main indexes": "^GSPC ^DJI ^IXIC",
    "broad market, broader market, overall market, wider market, us market, us stock market, "
    "us stocks, wall street": "^GSPC",
}
GROUPS = {name: symbols.split() for names, symbols in MEMBERS.items() for name in names.split(", ")}
THE_MARKET = "broad market"
