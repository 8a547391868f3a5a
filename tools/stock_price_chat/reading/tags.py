"""Every tag that a piece can have. Most are headings of data/vocabulary.txt."""

from typing import Literal

Tag = Literal[
    # Found by code.
    "company",  # anything with a price: a share, fund, index, coin, commodity or currency pair
    "date",  # a day or a range, with the word that shapes it: "since May"
    "amount",  # a sum of money
    "currency",
    "venue",  # an exchange, or its city or country
    "unknown",  # the rules pass on a question that holds one
    # A price.
    "price",
    "close",
    "series",  # more than one: "prices"
    # Another measure.
    "open",
    "high",
    "low",
    "highest",  # unlike "high", all-time where there is no date
    "lowest",
    "volume",
    "dividend",
    "split",
    "market_cap",
    "average",
    "history",
    "move",  # with no date, the last day's: "up", "fell"
    "return",  # needs a period: "performance"
    "beat",
    # Hints at a measure, weighed in planners/measure.py.
    "how_many",
    "size",
    "daily",
    "show",
    "better",
    "higher",
    "do",  # "how did it do"
    "doing",
    "invest",
    "sold",
    "takings",  # a holding's in "what did I make", the business's in "what did Apple make"
    # What is priced, and when.
    "share",
    "share_class",
    "symbol",  # the word "ticker"
    "latest",
    "present",  # the tense: "is"
    # Ties between companies, or to an earlier turn.
    "and",
    "compare",
    "all_of_them",
    "again",
    "correction",
    "not",
    # Grounds for a refusal.
    "advice",
    "future",
    "unsupported",
    "off_topic",
    # Words that mean nothing in the right company, and otherwise something that we cannot read.
    "unread",  # filler word by word, but not together: "its home exchange", "beat the market"
    "time",  # idle only in small talk: "during", "a while"
    "beside_date",  # idle beside a date, but alone it stands for one: "on the day of"
    "before_bell",  # idle with no date, but beside one it means the day before
    "beside_measure",  # idle beside a measure, but alone it may be what is asked for: "results"
    "threshold",  # with the sum after it, only asks to see the price: "above"
    # Words that mean nothing.
    "personal",  # the asker's own affairs, which mark a clause as small talk
    "filler",
]

PRICE_TAGS: frozenset[Tag] = frozenset({"close", "price", "series"})
RANGE_TAGS: frozenset[Tag] = frozenset(
    {"high", "highest", "low", "lowest", "average", "history", "move", "return", "beat"}
)  # the measures that are most often asked of a range
MEASURE_TAGS: frozenset[Tag] = RANGE_TAGS | {"open", "volume", "dividend", "split", "market_cap"}
# What shows that a turn asks for a figure, and what shows that it is about a market at all.
FIGURE_TAGS: frozenset[Tag] = PRICE_TAGS | MEASURE_TAGS | {"amount"}
MARKET_TAGS: frozenset[Tag] = FIGURE_TAGS | {"share", "symbol"}
