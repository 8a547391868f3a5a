"""Tell the question from the talk around it, and from what it takes back.

This is the one place where spans are thrown away unread, so a clause goes only if it both looks
like small talk (`is_small_talk`) and holds nothing that the question needs (`adds_nothing`).
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from stock_price_chat.spans.mentions import distinct, is_plain
from stock_price_chat.spans.span import Span, tagged, tags_of, text_of, words_in
from stock_price_chat.spans.tags import FIGURE_TAGS, MEASURE_TAGS, NUMBER_TAGS, STEP_TAGS

BREAK = re.compile(r"[.?!;:,()—–]| - ")
NEW_CLAUSE = re.compile(
    r"(but|because|cause|cuz|so)\b(?! far)|for (my|our|a|an|tax|work|school|class|some)\b"
    r"|and (i|we|need|needs|want|wanted)\b"
)
PERSONAL = re.compile(r"\b(i|im|my|we|our|me|you|your|for|just|this|it|quick|sorry|thanks)\b")
STATEMENT = re.compile(r"(and |but |so )?(i|im|my|we|our)\b")
TELLS_THE_DAY = re.compile(r"(it ?s|it is|today ?s|today is)\b")
QUESTION_WORD = re.compile(r"\b(what|whats|how|which|where|when|who|give|show|tell|need|want)\b")
REQUEST = re.compile(
    r"\b(what|whats|how|needs?|wants?|wanted|like|know|wonder\w*|mean|meant|curious|interested|after"
    r"|looking|said|asked|check|find)\b"
)
ANY_SUM = frozenset({"how much", "come to", "comes to", "came to", "add up to", "adds up to"})
RULES = re.compile(r"\b(only|use|uses|using|prefer|go by)\b")
EXCLUDES = re.compile("except|excluding|without|skip|ignore")
NEVER_TAKEN_BACK = ("unknown", "above", "below", "reach", *NUMBER_TAGS, *STEP_TAGS)
NEVER_TALK = frozenset({*NUMBER_TAGS, "currency", "venue", "group", "shared", "instalment"})


def clauses_of(spans: Sequence[Span]) -> list[list[Span]]:
    clauses: list[list[Span]] = []
    for at, span in enumerate(spans):
        is_for_company = span.lower == "for" and tagged(spans[at : at + 3], "company")
        is_new = NEW_CLAUSE.match(text_of(spans[at : at + 2])) and not is_for_company
        if not clauses or BREAK.search(span.before) or is_new:
            clauses.append([])
        clauses[-1].append(span)
    return clauses


def without_asides(spans: Sequence[Span]) -> list[Span]:
    """Small talk is dropped where the rest is a whole question, but for its company at most."""
    clauses = clauses_of(spans)
    told = date_told_first(spans)
    is_talk = [told in c or is_small_talk(c, is_last=c is clauses[-1]) for c in clauses]
    question = [
        p for clause, talk in zip(clauses, is_talk, strict=True) if not talk for p in clause
    ]
    kept, in_passing = [], []
    for clause, talk in zip(clauses, is_talk, strict=True):
        if told in clause or (talk and adds_nothing(clause, question)):
            in_passing += [span for span in clause if is_plain(span)]
        else:
            kept += clause
    in_passing, asked = distinct(in_passing), {span.symbols for span in tagged(kept, "company")}
    if not asked and len(in_passing) == 1:  # "My aunt left me Nike shares. What are they worth?"
        kept = sorted(kept + in_passing, key=lambda span: span.start)
    elif any(p.symbols not in asked for p in in_passing) and not stands_alone(kept):
        return list(spans)
    asks = tags_of(kept) & (FIGURE_TAGS | {"date", "present", "do"})
    return kept if asks and tagged(kept, "company", "group") else list(spans)


def date_told_first(spans: Sequence[Span]) -> Span | None:
    """The first date in "We married on 5 June 2021. What was Nike at that day?"."""
    dates = tagged(spans, "date")
    if [leans_on_date(span) for span in dates] != [False, True]:
        return None
    clause = next(clause for clause in clauses_of(spans) if dates[0] in clause)
    is_story = dates[1] not in clause and not re.search(r"\b(what|how)\b", text_of(clause))
    return dates[0] if is_story and not tagged(clause, "time", "measure", *NUMBER_TAGS) else None


def leans_on_date(span: Span) -> bool:
    return span.date is not None and span.date.leans


def stands_alone(question: Sequence[Span]) -> bool:
    """Whether it leaves no room for a company named in passing, as "and Tesla?" would."""
    refers_back = words_in(question) & {"it", "them", "they", "those", "these", "their"}
    is_open = tags_of(question) & {"compare", "beat", "which", "all_of_them", "again", "correction"}
    return not (refers_back or is_open or tags_of(question[:1]) == {"and"})


def names_a_measure(span: Span) -> bool:
    """Unlike "with dividends", which only qualifies one."""
    return not span.slots.keys().isdisjoint(("series", "derive", "stat"))


def asks_how_it_did(spans: Sequence[Span]) -> bool:
    """As in "how did it do", where "do" is not the helper of another verb."""
    for at, span in enumerate(spans):
        if span.tag == "do" and not tagged(spans[at + 1 : at + 3], "company"):
            earlier = {word for before in spans[:at] for word in before.lower.split()}
            if earlier & {"did", "has", "have", "d", "howd", "whatd", "how's", "hows", "what's"}:
                return True
    return False


def is_small_talk(clause: Sequence[Span], *, is_last: bool) -> bool:
    """A clause in everyday words about the asker's own affairs: "I'm sorting out my papers"."""
    text, tags = text_of(clause), tags_of(clause)
    strange = [
        span for span in tagged(clause, "unknown", "unread", "company") if not is_plain(span)
    ]
    could_be_name = any(
        not span.text.replace("'", "").isalpha()
        or not (span.text.islower() or span is clause[0] is not clause[-1])
        for span in strange
    )
    is_in_a_list = clause[0].tag in ("and", "compare") and not STATEMENT.match(text)
    seeks_opinion = "company" in tags and tags & {"advice", "future"}
    qualifies = any(span.tag == "measure" and not names_a_measure(span) for span in clause)
    if could_be_name or is_in_a_list or seeks_opinion or qualifies or tags & NEVER_TALK:
        return False
    if TELLS_THE_DAY.match(text) and "date" in tags and not tags & {"company", *FIGURE_TAGS}:
        return not is_last  # "It's Sunday, but what is Nike at?"
    if "personal" in tags or (STATEMENT.match(text) and not REQUEST.search(text)):
        return "company" not in tags or not REQUEST.search(text)
    if QUESTION_WORD.search(text):
        return False  # its strange word may be the measure: "what was the tariff, for Nike"
    # What follows a question may qualify it: "in real terms".
    is_preamble = (
        not is_last
        and len(clause) > 1
        and not any(map(is_plain, clause))
        and clause[-1].tag != "company"
    )
    if is_preamble and tags & {"time", "beside_date", "step"}:
        return "split" not in text  # "Before I forget, ..."
    return bool(strange) and bool(PERSONAL.search(text) or is_preamble)


def adds_nothing(talk: Sequence[Span], question: Sequence[Span]) -> bool:
    """A measure or a date in small talk is idle only where the question has its own."""
    tags, own = tags_of(talk), tags_of(question)
    is_request = bool(REQUEST.search(text_of(talk)))
    names_measure = tags & (MEASURE_TAGS | {"unsupported", "future", "advice"})
    is_a_rule = "measure" in tags and RULES.search(text_of(talk))  # "we go by closes only"
    is_named = any(span.tag in FIGURE_TAGS and span.lower not in ANY_SUM for span in question)
    if is_a_rule or (names_measure and (is_request or not is_named)):
        return False
    told, asked = other_days_in(talk), other_days_in(question)
    if not told and not tags & {"time", "beside_date", "step"}:
        return True
    if any(map(leans_on_date, asked)) or (told and tags & {"invest", "sold"}):
        return False
    if asked:
        return not lends_its_year(told, asked) and not (told and "company" in tags and is_request)
    # Only a question about the present needs no date: "Happy Friday! What's Nike at?"
    if not own & {"present", "date"} or any(map(is_of_a_range, question)):
        return False
    is_exact = any(re.search(r"\d", span.text) for span in told) and "date" not in own
    is_offered = is_request or talk[0].lower == "for" or talk[0].tag == "date"
    return not (told and (is_exact or is_offered))


def is_of_a_range(span: Span) -> bool:
    return bool(span.slots.keys() & {"derive", "stat"}) or span.sets("series", "high", "low")


def other_days_in(spans: Sequence[Span]) -> list[Span]:
    return [span for span in tagged(spans, "date") if span.shape != "latest"]


def lends_its_year(told: Collection[Span], asked: Collection[Span]) -> bool:
    """As in "I'm doing my 2023 taxes. What was the close on 29 December?"."""
    names_a_year = any(re.search(r"\d{4}|year", span.lower) for span in told)
    return names_a_year and not all(span.date and span.date.has_year for span in asked)


def without_negated(spans: Sequence[Span]) -> tuple[list[Span], list[Span]]:
    """The spans that stand, and those that a "not" or a "sorry, I mean" takes away."""
    kept: list[Span] = []
    negated, negation = [], None
    for span in spans:
        if negation and BREAK.search(span.before):
            kept.append(negation)
            negation = None
        if span.tag == "not":
            negation = span
        elif negation and span.lower in ("counting", "including"):
            negation = replace(negation, text="excluding")
        elif negation and span.tag not in ("filler", "share"):
            # "Not January" takes a date back, but "excluding January" asks for something else.
            is_excluded = EXCLUDES.fullmatch(negation.lower) and span.tag in ("date", "measure")
            if is_excluded or span.tag in NEVER_TAKEN_BACK:
                kept.append(negation)
                kept.append(span)
            negated.append(span)
            negation = None
        else:
            if span.tag == "company" and (slip := corrected_company(kept)):
                kept.remove(slip)
            kept.append(span)
    return kept + ([negation] if negation else []), negated


def corrected_company(earlier: Sequence[Span]) -> Span | None:
    """The company that these spans end by taking back: "Apple, sorry, I mean"."""
    is_corrected = False
    for span in reversed(earlier[-5:]):
        if span.tag not in ("correction", "filler"):
            return span if is_corrected and span.tag == "company" else None
        is_corrected |= span.tag == "correction"
    return None
