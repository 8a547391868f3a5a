"""Every tag that a span can have. Most are headings of data/vocabulary.txt."""

from typing import Literal

Tag = Literal[
    # Found by code.
    "company",  # anything with a price: a share, fund, index, coin, commodity or currency pair
    "group",  # several by one name: "FAANG"
    "date",  # a day or a range, with the word that shapes it: "since May"
    "found",  # a day that the prices tell: "since its 2022 low"
    "amount",  # a sum of money
    "number",
    "percent",
    "currency",
    "venue",  # an exchange, or its city or country
    "measure",  # a phrase of the table in `measures`
    "unknown",  # the rules pass on a question that holds one
    "nothing",  # beyond either end of the turn
    # Hints at a measure, weighed in frames/hints.py.
    "price",
    "prices",
    "how_many",
    "size",
    "show",
    "do",  # "how did it do"
    "doing",
    "takings",  # a holding's in "what did I make", the business's in "what did Apple make"
    "unit",  # of a change: "in percent", "points"
    "when",  # asks for a day
    "how_long",
    "nth",  # "its second worst day"
    "risk_free",
    # Conditions.
    "above",
    "below",
    "or_more",
    "or_less",
    "reach",
    # Days, weeks, months, quarters and years as steps.
    "step",  # "its worst month"
    "stepwise",  # "monthly returns"
    "each",  # "by month"
    "rate",  # "per month"
    "instalment",  # "on the first trading day of each month"
    # Holdings.
    "invest",
    "own",
    "sold",
    "shared",  # a sum among companies: "split equally"
    "apiece",
    # What is priced, and when.
    "share",
    "share_class",
    "symbol",  # the word "ticker"
    "latest",
    "present",  # the tense: "is"
    # Ties between companies, or to an earlier turn.
    "and",
    "compare",
    "beat",
    "better",
    "higher",
    "which",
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
    "unread",  # filler word by word, but not together: "its home exchange"
    "time",  # idle only in small talk: "during", "a while"
    "beside_date",  # idle beside a date, but alone it stands for one: "on the day of"
    "before_bell",  # idle with no date, but beside one it means the day before
    "beside_measure",  # idle beside a measure, but alone it may be what is asked for: "results"
    # Words that mean nothing.
    "personal",  # the asker's own affairs, which mark a clause as small talk
    "filler",
]

NUMBER_TAGS: tuple[Tag, ...] = ("amount", "number", "percent")
STEP_TAGS: tuple[Tag, ...] = ("step", "stepwise", "each", "rate", "instalment")
PRICE_TAGS: frozenset[Tag] = frozenset({"price", "prices"})
MEASURE_TAGS: frozenset[Tag] = frozenset({"measure", "beat"})
# What shows that a turn asks for a figure, and what shows that it is about a market at all.
FIGURE_TAGS: frozenset[Tag] = PRICE_TAGS | MEASURE_TAGS | {"amount"}
MARKET_TAGS: frozenset[Tag] = FIGURE_TAGS | {"share", "symbol"}
