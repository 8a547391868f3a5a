"""What a sentence's wording shows, before any model reads it: a deed, a setback, or a guess."""

import re
from datetime import date, timedelta

from mechsight_core.dates import find_dates
from mechsight_core.package_data import read_data
from prediction_sentence_embedding.pages.keywords import terms
from prediction_sentence_embedding.question.spelling import MONTH
from prediction_sentence_embedding.question.timeframe import DAY, latest_by

MOST_WORDS = 60

WORD = re.compile(r"\b[a-z]+\b")
UNSURE = re.compile(
    r"\b(?:could(?! not)|may|might|if|unless|whether|should|rumou?r\w*|reportedly|false\w*"
    r"|fake|hoax|possibl\w|probab\w+|(?:un)?likely|consider(?:s|ing)|weigh(?:s|ing)|threat\w+"
    r"|fears?|predict\w*|hint\w*|argues?|denie[sd] (?:that|reports?))\b|\?"
)
NOT_DONE = re.compile(
    r"\b(?:will|would|(?:plan|aim|hope|want|seek|intend|prepar|propos|expect|urg|demand|vow)\w*"
    r"|(?:due|set|about|poised|ready|scheduled|agreed|is|are) to|call(?:s|ed|ing)? (?:on|for)"
    r"|offer(?:s|ed)?|bids?|not|never|no|nearly|almost|denie[sd]|last (?:year|month)|ago"
    r"|before|until|promis\w+|claim\w*|part(?:ly|ial\w*)|preliminary"
    r"|(?i:stage|round|leg|heat|(?:semi|quarter)-?final|primary))\b"
)
SETBACK = re.compile(
    r"\b(?:(?:cancel|scrap|abandon|reject|block|collaps|halt|suspend|postpon|delay|extend|renew"
    r"|shelv|veto|dismiss|defeat|eliminat|refus|drop|clos|end|fail|destroy|acquit|clear|surviv"
    r"|terminat|disqualifi|conced|ax|ditch|kill|miss|ban|bar|deni|adjourn|annul|overturn|quash"
    r"|repel|surrender|crash|dissolv|liquidat|revok|rescind|revers|defer|slip|discontinu|retain"
    r"|re-?elect|reappoint|reaffirm|paus|stop|demolish|explod|pull)[lnprt]?ed\b"
    r"|(?:shut|lost|froze|frozen|sank|died|upheld|kept|withdr[ae]wn?|instead|never)\b"
    r"|(?:called|broken?|put) off|(?:voted|turned|struck|broken?) down|voted (?:against|to keep)"
    r"|(?:rule[sd]?|ruling|pulled|thrown|threw|knocked|backed) out|walked (?:away|out)"
    r"|(?:pushed|put|set|driven|moved|turned) back|votes? short|bankrupt\b"
    r"|(?:fell|fallen) (?:through|apart)|g[ai]ven? up"
    r"|off the table|on hold|for good|indefinitely|permanently|declined to|won['’]t"
    r"|(?<!has )(?<!have )(?:can)?not\b(?! yet)|back (?:by|to|until)|beyond repair|will miss"
    r"|no (?:longer|more|plans?|chance|intention|need)"
    r"|(?:will|would|to) (?:stay|remain|keep|continue|serve|(?:play|fight|carry) on|\w+ no\b)"
    r"|no (?:\w+ ){1,2}(?:will|would|is|are)\b|(?:promised|pledged|vowed) not?\b"
    rf"|(?:until|before) (?:at least |the |next |late |early |mid-|end of )*(?:{MONTH}|20\d\d|year"
    r"|spring|summer|autumn|winter)|\w+-year (?:contract|term|extension)"
    r"|(?:take|least|another) \w+ (?:more )?(?:years|months))"
)
ENDING = re.compile(
    r"\b(?:resigned|quit|stepped down|ousted|removed|sacked|fired|replaced|died|lifted|ended"
    r"|expired|repealed|revoked|reopened|resumed|cut|raised|collapsed)\b"
)
JUST_NOW = re.compile(
    r"(?i)\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|tonight|overnight|last night"
    r"|this (?:morning|afternoon|evening|week))\b"
)
PUT_OFF = re.compile(r"\b(?:until|till|to|before) (?:at least |the end of )?$")
DESCRIBES = re.compile(r"\b(?:the|an?|its|recently|newly) $")  # "the captured town"
CLAUSE_END = re.compile(r",? (?:and|but|which|after|as|while|with)\b|[.;,] ")
BEFORE_A_NOUN = re.compile(r"(?:\b(?:[Tt]he|an?|any|its|new|of|in|on|for|to|and)|['’]s?) $")
# The verbs that markets ask about, each with any past forms that no rule gives.
VERBS = {
    verb: past.split(",")
    for entry in read_data(__package__, "data/verbs.txt").split()
    for verb, _, past in [entry.partition(":")]
}
IRREGULAR = {form: verb for verb, forms in VERBS.items() for form in forms if form}


def in_the_future(claim: str) -> str:
    """The claim "the dock strike end" becomes "the dock strike will end"."""
    for word in WORD.finditer(claim, 1):
        following = claim[word.end() :].split()[:1]
        is_noun = BEFORE_A_NOUN.search(claim[: word.start()]) or (VERBS.keys() - {"back"}) & set(
            following
        )
        if word[0] in VERBS and not is_noun:
            return f"{claim[: word.start()]}will {claim[word.start() :]}"
    return f"It is expected that {claim}"


def is_plain_report(sentence: str) -> bool:
    """A whole sentence that does not guess. A headline's tense says nothing."""
    is_whole = sentence.rstrip("\"'”’)").endswith((".", "!"))
    return is_whole and len(sentence.split()) <= MOST_WORDS and not UNSURE.search(sentence)


def clause_of_deed(sentence: str, claim: str) -> tuple[str, bool] | None:
    """The sentence up to the end of the clause that reports something done.

    With it, whether that deed is the claim's own verb rather than another word for it.
    """
    past = [
        word
        for word in WORD.finditer(sentence)
        if (word[0] in IRREGULAR or word[0].endswith("ed"))
        and not DESCRIBES.search(sentence, max(0, word.start() - 12), word.start())
    ]
    actions = {_root(word) for word in WORD.findall(claim)}
    own = next((word for word in past if _root(word[0]) in actions), None)
    if not (verb := own or next(iter(past), None)):
        return None
    ends = (end for end in CLAUSE_END.finditer(sentence, verb.end()) if end[0] not in claim)
    clause = sentence[: next((end.start() for end in ends), len(sentence))]
    if any(word not in claim for word in NOT_DONE.findall(clause)):
        return None
    if own and not _has_same_object(claim, clause, own):
        return None
    return clause, own is not None


def _has_same_object(claim: str, clause: str, verb: re.Match[str]) -> bool:
    """To capture Brel, near Avel, is not to capture Avel."""
    action = next(one for one in WORD.finditer(claim) if _root(one[0]) == _root(verb[0]))
    object_name = re.match(r" ([A-Z]\w+)", claim[action.end() :])
    is_passive = re.search(r"\b(?:was|were|been|is|are)(?: \w+ly)? $", clause[: verb.start()])
    if not object_name:
        return True
    is_a_landmark = re.search(
        rf"\b(?:near|(?:nor|sou)th of|(?:ea|we)st of) {object_name[1]}", clause
    )
    return not is_a_landmark and (bool(is_passive) or object_name[1] not in clause[: verb.start()])


def dates_back(sentence: str, day: date, earliest: date, ahead: timedelta) -> bool:
    """Whether a sentence of `day` tells of a time before `earliest`.

    A date with no year is taken to be still to come if it falls within `ahead`.
    """
    for one in find_dates(sentence, day):
        last = one.last if one.has_year else latest_by(one.last, day + ahead)
        is_weekday = not one.has_year and sentence[one.start : one.end].lower().endswith("day")
        if is_weekday and last > day:
            last -= 7 * DAY
        if last < earliest and not sentence[: one.start].endswith("since "):
            return True
    return False


def is_put_off_within(sentence: str, day: date, deadline: date) -> bool:
    """Whether it tells of a delay that ends in time."""
    if re.search(r"\b(?:by|for) (?:a|an|\w+) (?:few )?(?:hour|day|week)s?\b", sentence):
        return True
    return any(
        day < one.first <= deadline and PUT_OFF.search(sentence[: one.start])
        for one in find_dates(sentence, day)
    )


def _root(word: str) -> str:
    """Alike for "ban" and "banned"."""
    return re.sub(r"(.)\1$", r"\1", "".join(terms(IRREGULAR.get(word, word))))[:6]
