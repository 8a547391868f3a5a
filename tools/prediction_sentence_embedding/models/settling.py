"""Find a fresh sentence that plainly settles a question.

An entailment model alone is fooled by most real news, so it judges only the few sentences that are
recent, name all that the question names, and report rather than speculate.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import chain

from mechsight_core.dates import find_dates
from prediction_sentence_embedding.evidence.quoting import Evidence
from prediction_sentence_embedding.evidence.sentences import split_sentences
from prediction_sentence_embedding.models.entailment import Inference
from prediction_sentence_embedding.models.reporting import (
    ENDING,
    JUST_NOW,
    SETBACK,
    clause_of_deed,
    dates_back,
    in_the_future,
    is_plain_report,
    is_put_off_within,
)
from prediction_sentence_embedding.pages.keywords import terms
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.question import Question
from prediction_sentence_embedding.question.timeframe import without_dates

Infer = Callable[[str, Sequence[str]], list[Inference]]

FRESH = timedelta(days=21)
SOON = timedelta(days=120)  # in a report of a deed, a later date with no year is last year's
FORESEEABLE = timedelta(days=240)  # a setback today does not rule out what has longer than this
MOST_SUSPECTS = 4
MOST_SETBACK_WORDS = 30  # a longer sentence rules nothing out plainly
LEAST_OVERLAP = 0.45  # of the question's terms
SURE, LIKELY, DOUBTFUL, POSSIBLE = 0.9, 0.5, 0.3, 0.15

OPENING = re.compile(r"(?i)^(?:.*?[,:] )??(?:will|does|did|is|has) ")
ASIDES = re.compile(r"(?i) ?\([^()]*\)|,? (?:according to|as reported by|per) .*|\bpublicly |\?.*")
NAME = re.compile(r"\b[A-Z][\w.]*(?: [A-Z][\w.]*)*")
NUMBER = re.compile(r"\d[\d,.]*\d|\d")
# A small model can neither count nor compare, and cannot tell a new occurrence from the last.
TOO_FINE = re.compile(
    r"(?i)\b(?:another|again|at least|than|compared|exactly|or (?:more|less)|any of|if"
    r"|unless|not)\b"
)
REFERS_BACK = re.compile(r"(?:It|He|She|They|Its|His|Her|Their)\b")


@dataclass(frozen=True, slots=True)
class Settlement:
    is_yes: bool
    sentence: str
    page: Page
    day: date


def find_settlement(
    question: Question, evidence: Evidence, today: date, infer: Infer
) -> Settlement | None:
    """The newest, unless another of the same day says the opposite."""
    if not (claim := statement(question, today)):
        return None
    found: dict[str, Settlement] = {}
    for suspect in _suspects(question, claim, evidence, today)[:MOST_SUSPECTS]:
        if suspect.sentence not in found and _is_borne_out(suspect, claim, infer):
            found[suspect.sentence] = suspect
    newest = [one for one in found.values() if one.day == max(each.day for each in found.values())]
    return newest[0] if len({one.is_yes for one in newest}) == 1 else None


def statement(question: Question, today: date) -> str | None:
    """The question's words without its dates, if one sentence could settle it."""
    is_contest = question.kind == "one_of_many" and " win" in question.text
    if question.outcomes or not (
        is_contest or question.kind in ("event", "election", "earnings", "status_quo")
    ):
        return None
    # The 2028 election is not the one in today's news.
    if not question.deadline and any(
        one.has_year and one.first > today for one in find_dates(question.text, today)
    ):
        return None
    claim = ASIDES.sub("", OPENING.sub("", without_dates(question.text, today))).strip(" ,.")
    return None if TOO_FINE.search(claim) or not terms(claim) else claim.replace(" x ", " and ")


def _suspects(question: Question, claim: str, evidence: Evidence, today: date) -> list[Settlement]:
    """What the wording of each sentence suggests, newest first."""
    suspects = []
    for sentence, page, day in _fresh_sentences(evidence, today):
        if is_plain_report(sentence) and _is_about(claim, sentence):
            if _may_confirm(question, claim, sentence, day):
                suspects.append(Settlement(True, sentence, page, day))
            if _may_rule_out(question, claim, sentence, day):
                suspects.append(Settlement(False, sentence, page, day))
    return sorted(suspects, key=lambda one: one.day, reverse=True)


def _fresh_sentences(evidence: Evidence, today: date) -> Iterator[tuple[str, Page, date]]:
    """By the day of publication: an old story is not made fresh by an update."""
    for source in evidence.sources:
        if (day := source.page.published) and today - day <= FRESH:
            before = ""
            for sentence in chain.from_iterable(map(split_sentences, source.passages)):
                whole = f"{before} {sentence}" if REFERS_BACK.match(sentence) else sentence
                yield whole.strip(), source.page, day
                before = sentence


def _is_about(claim: str, text: str) -> bool:
    """A surname names its bearer, and "Sarnia" the "Sarnian" parliament."""
    wanted, held = ({term[:5] for term in terms(each)} for each in (claim, text))
    names = ([term[:5] for term in terms(name)] for name in NAME.findall(claim))
    return len(wanted & held) >= LEAST_OVERLAP * len(wanted) and all(
        len(held.intersection(name)) >= len(set(name)) / 2 and (len(name) < 3 or name[-1] in held)
        for name in names
    )


def _may_confirm(question: Question, claim: str, sentence: str, day: date) -> bool:
    """It must report something done, lately and within the days that count."""
    is_in_time = (question.opens or day) <= day <= (question.deadline or day)
    if not (deed := clause_of_deed(sentence, claim)):
        return False
    # Old wins are retold as background, and so is much that a small model takes for a paraphrase.
    is_direct = deed[1] and " win " not in claim
    return (
        question.kind != "status_quo"
        and is_in_time
        and bool(is_direct or JUST_NOW.search(sentence))
        and (deed[1] or not _tells_of_setback(claim, deed[0]))
        and set(NUMBER.findall(claim)) <= set(NUMBER.findall(sentence))
        and not dates_back(sentence, day, max(day - FRESH, question.opens or date.min), SOON)
    )


def _may_rule_out(question: Question, claim: str, sentence: str, day: date) -> bool:
    if dates_back(sentence, day, day - FRESH, FORESEEABLE):
        return False
    if question.kind == "status_quo":
        return day <= (question.deadline or day) and bool(ENDING.search(sentence))
    is_news = _tells_of_setback(claim, sentence) or JUST_NOW.search(sentence)
    if not is_news or len(sentence.split()) > MOST_SETBACK_WORDS:
        return False
    if question.deadline is None:
        return question.kind != "event"
    is_near = question.deadline - day <= FORESEEABLE
    return is_near and not is_put_off_within(sentence, day, question.deadline)


def _tells_of_setback(claim: str, sentence: str) -> bool:
    return any(word not in claim for word in SETBACK.findall(sentence))


def _is_borne_out(suspect: Settlement, claim: str, infer: Infer) -> bool:
    def read(text: str, *claims: str) -> list[Inference]:
        return infer(text, [f"{each[0].upper()}{each[1:]}." for each in claims])

    if suspect.is_yes and (deed := clause_of_deed(suspect.sentence, claim)):
        clause, is_own_verb = deed
        # What comes after the clause may undo it, and may name what the deed was not done to.
        if not all(read(text, claim)[0].entails >= SURE for text in {clause, suspect.sentence}):
            return False
        return is_own_verb or read(clause, f"{claim} already")[0].contradicts < LIKELY
    now, later = read(suspect.sentence, claim, in_the_future(claim))
    if not _tells_of_setback(claim, suspect.sentence):
        return now.entails < SURE and later.contradicts >= SURE
    least = POSSIBLE if JUST_NOW.search(suspect.sentence) else DOUBTFUL
    return later.contradicts >= SURE or (
        now.entails < SURE and max(now.contradicts, later.contradicts) >= least
    )
