"""A question as a statement, in the tenses that an entailment model can judge."""

import re
from dataclasses import dataclass
from datetime import date

from mechsight_core.dates import find_dates
from mechsight_core.package_data import read_data
from prediction_sentence_embedding.pages.keywords import terms
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.question.timeframe import without_dates

# The verbs that markets ask about, each with any past forms that no rule gives.
VERBS = {
    verb: past.split(",")
    for entry in read_data(__package__, "data/verbs.txt").split()
    for verb, _, past in [entry.partition(":")]
}
WORD = re.compile(r"\b[a-z]+\b")
OPENING = re.compile(r"(?i)^(?:.*?[,:] )??(?:will|does|did|is|has) ")
ASIDES = re.compile(r"(?i) ?\([^()]*\)|,? (?:according to|as reported by|per) .*|\bpublicly |\?.*")
# A report need not repeat that Iron Harbor is a film.
LABEL = re.compile(
    r"\b(?:the )?(?:film|movie|series|show|novel|album|song|game|singer|actor|band|coach|drug"
    r"|app|company|city of|town of) (?=[A-Z])"
)
BEFORE_A_NOUN = re.compile(r"(?:\b(?:[Tt]he|an?|any|its|new|of|in|on|for|to|and)|['’]s?) $")
NEXT_WORDS = re.compile(r"(?: [a-z]{3,}s)? (?!back\b)([a-z]+)\b")  # "dock workers go"
# A small model can neither count nor compare, and cannot tell a new occurrence from the last.
TOO_FINE = re.compile(
    r"(?i)\b(?:another|again|at least|than|compared|exactly|or (?:more|less)|any of|if"
    r"|unless|not)\b"
)
# The kinds that one sentence can settle, and what the question must then say.
SETTLED_BY_A_DEED = {
    **dict.fromkeys(("event", "election", "earnings", "status_quo"), ""),
    "one_of_many": " win",
    "figure": " reach ",
}


@dataclass(frozen=True, slots=True)
class Claim:
    words: str  # the question's own, less its dates
    past: str
    future: str
    denied: str


def read_claim(question: Question, today: date) -> Claim | None:
    """None where no one sentence could settle the question."""
    needed = SETTLED_BY_A_DEED.get(question.kind)
    if question.outcomes or needed is None or needed not in question.text:
        return None
    # The 2028 election is not the one in today's news.
    if not question.deadline and any(
        one.has_year and one.first.year > today.year for one in find_dates(question.text, today)
    ):
        return None
    words = ASIDES.sub("", OPENING.sub("", without_dates(question.text, today))).strip(" ,.")
    words = LABEL.sub("", words).replace(" x ", " and ")
    if TOO_FINE.search(words) or not terms(words):
        return None
    if not (verb := _main_verb(words)):
        tenses = [words, f"It is expected that {words}", f"It is not true that {words}"]
    else:
        subject, rest = words[: verb.start()], words[verb.end() :]
        forms = _past(verb[0]), f"will {verb[0]}", f"will not {verb[0]}"
        tenses = [f"{subject}{form}{rest}" for form in forms]
    return Claim(words, *(f"{each[0].upper()}{each[1:]}." for each in tenses))


def _main_verb(words: str) -> re.Match[str] | None:
    """In "the dock strike end", it is the second of two that could be."""
    for word in WORD.finditer(words, 1):
        following = NEXT_WORDS.match(words, word.end())
        is_before_a_verb = word[0] != "be" and following and following[1] in VERBS
        is_noun = is_before_a_verb or BEFORE_A_NOUN.search(words, 0, word.start())
        if word[0] in VERBS and not is_noun:
            return word
    return None


def _past(verb: str) -> str:
    return VERBS[verb][0] or re.sub(r"(?<![aeiou])y$", "i", verb).removesuffix("e") + "ed"
