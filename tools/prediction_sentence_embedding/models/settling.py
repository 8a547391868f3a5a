"""Find a fresh sentence that plainly settles a question.

An entailment model alone is fooled by most real news, so it judges only the few sentences that are
recent, name all that the question names, and report rather than speculate.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import chain, pairwise

from prediction_sentence_embedding.evidence.quoting import Evidence
from prediction_sentence_embedding.evidence.sentences import split_sentences
from prediction_sentence_embedding.models.claim import Claim, read_claim
from prediction_sentence_embedding.models.entailment import Inference
from prediction_sentence_embedding.models.reporting import (
    ENDING,
    JUST_NOW,
    STILL_OPEN,
    clause_of_deed,
    dates_back,
    is_plain_report,
    is_put_off_beyond,
    is_put_off_within,
    tells_of_setback,
)
from prediction_sentence_embedding.pages.keywords import terms
from prediction_sentence_embedding.pages.page import Page
from prediction_sentence_embedding.question import Question

Infer = Callable[[str, Sequence[str]], list[Inference]]

FRESH = timedelta(days=21)
SOON = timedelta(days=120)  # in a report of a deed, a later date with no year is last year's
FORESEEABLE = timedelta(days=240)  # a setback today does not rule out what has longer than this
MOST_SUSPECTS = 6
# A longer sentence rules nothing out plainly, and one that names no setback must be plainer.
MOST_SETBACK_WORDS, MOST_NEWS_WORDS = 30, 20
LEAST_OVERLAP = 0.45  # of the question's terms
SURE, LIKELY = 0.9, 0.5

NAME = re.compile(r"\b[A-Z][\w.]*(?: [A-Z][\w.]*)*")
NUMBER = re.compile(r"\d[\d,.]*\d|\d")
BODY = re.compile(r"\b(?:Senate|Congress|Parliament|(?<!White )House|(?:Supreme )?Court)\b")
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
    if not (claim := read_claim(question, today)):
        return None
    found: dict[str, Settlement] = {}
    for suspect in _suspects(question, claim, evidence, today)[:MOST_SUSPECTS]:
        if suspect.sentence not in found and (
            _is_confirmed(claim, suspect.sentence, infer)
            if suspect.is_yes
            else _is_ruled_out(question, claim, suspect, infer)
        ):
            found[suspect.sentence] = suspect
    newest = [one for one in found.values() if one.day == max(each.day for each in found.values())]
    return newest[0] if len({one.is_yes for one in newest}) == 1 else None


def _suspects(
    question: Question, claim: Claim, evidence: Evidence, today: date
) -> list[Settlement]:
    """What the wording of each sentence suggests, newest first."""
    suspects = []
    for before, sentence, page, day in _fresh_sentences(evidence, today):
        both = f"{before} {sentence}".strip()
        told = both if REFERS_BACK.match(sentence) else sentence
        if _reports_on(claim, told) and _may_confirm(question, claim.words, told, day):
            suspects.append(Settlement(True, told, page, day))
        # One sentence often names the thing, and the next says what became of it.
        if not _reports_on(claim, told):
            told = both
        if _reports_on(claim, told) and _may_rule_out(question, claim.words, told, day):
            suspects.append(Settlement(False, told, page, day))
    return sorted(suspects, key=lambda one: one.day, reverse=True)


def _fresh_sentences(evidence: Evidence, today: date) -> Iterator[tuple[str, str, Page, date]]:
    """Each after the one before it. An old story is not made fresh by an update."""
    for source in evidence.sources:
        if (day := source.page.published) and today - day <= FRESH:
            sentences = chain.from_iterable(map(split_sentences, source.passages))
            for before, sentence in pairwise(chain([""], sentences)):
                yield before, sentence, source.page, day


def _reports_on(claim: Claim, text: str) -> bool:
    """It may leave out the body that was to decide, if it names no other."""
    words = claim.words if BODY.search(text) else BODY.sub("", claim.words)
    return is_plain_report(text) and _is_about(words, text)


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
        and (deed[1] or not tells_of_setback(deed[0], claim))
        and set(NUMBER.findall(claim)) <= set(NUMBER.findall(sentence))
        and not dates_back(sentence, day, max(day - FRESH, question.opens or date.min), SOON)
    )


def _may_rule_out(question: Question, claim: str, sentence: str, day: date) -> bool:
    if dates_back(sentence, day, day - FRESH, FORESEEABLE):
        return False
    if question.kind == "status_quo":
        return day <= (question.deadline or day) and bool(ENDING.search(sentence))
    if STILL_OPEN.search(sentence) or len(sentence.split()) > MOST_SETBACK_WORDS:
        return False
    if _comes_too_late(question, claim, sentence, day):
        return True
    is_plain_news = JUST_NOW.search(sentence) and len(sentence.split()) <= MOST_NEWS_WORDS
    if not (is_plain_news or tells_of_setback(sentence, claim)):
        return False
    if question.deadline is None:
        return question.kind != "event"
    is_near = question.deadline - day <= FORESEEABLE
    return is_near and not is_put_off_within(sentence, day, question.deadline)


def _comes_too_late(question: Question, claim: str, sentence: str, day: date) -> bool:
    """Dates are compared here, since the model cannot. A deed done is not one put off."""
    deed = clause_of_deed(sentence, claim)
    is_late = question.deadline and is_put_off_beyond(sentence, day, question.deadline)
    return bool(is_late) and not (deed and deed[1])


def _is_confirmed(claim: Claim, sentence: str, infer: Infer) -> bool:
    clause, is_own_verb = clause_of_deed(sentence, claim.words) or ("", False)
    # What comes after the clause may undo it, and may name what the deed was not done to.
    if any(infer(text, [claim.past])[0].entails < SURE for text in {clause, sentence}):
        return False
    return is_own_verb or infer(clause, [f"{claim.words} already."])[0].contradicts < LIKELY


def _is_ruled_out(question: Question, claim: Claim, suspect: Settlement, infer: Infer) -> bool:
    """That it has not happened is true of open matters too, so that counts only with a setback."""
    past, future, denied = infer(suspect.sentence, [claim.past, claim.future, claim.denied])
    if _comes_too_late(question, claim.words, suspect.sentence, suspect.day):
        # Any answer but indifference shows that it is the claim's own deed that must wait.
        return max(past.contradicts, future.contradicts, denied.entails, future.entails) >= LIKELY
    is_denial_refuted = denied.contradicts >= SURE
    if is_denial_refuted and past.contradicts < SURE:
        return False
    if tells_of_setback(suspect.sentence, claim.words):
        is_unopposed = past.contradicts >= LIKELY > future.entails and not is_denial_refuted
        return is_unopposed or max(future.contradicts, denied.entails) >= LIKELY
    return min(past.contradicts, future.contradicts) >= SURE
