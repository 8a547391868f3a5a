"""What a sentence's wording shows, before any model reads it: a deed, a setback, or a guess."""

import re
from datetime import date, timedelta

from mechsight_core.dates import find_dates
from prediction_sentence_embedding.models.claim import VERBS, WORD
from prediction_sentence_embedding.pages.keywords import terms
from prediction_sentence_embedding.question.spelling import MONTH
from prediction_sentence_embedding.question.timeframe import DAY, latest_by

MOST_WORDS = 60

ABOUT = r"(?: (?:at least|the|end of|early|late|mid|next|spring|summer|autumn|fall))*[ -]"
UNSURE = re.compile(
    r"\b(?:could(?! not)|may|might|if|unless|whether|should|rumou?r\w*|reportedly|false\w*"
    r"|fake|hoax|possibl\w|probab\w+|(?:un)?likely|consider(?:s|ing)|weigh(?:s|ing)|threat\w+"
    r"|fears?|predict\w*|hint\w*|argues?|denie[sd] (?:that|reports?))\b|\?"
)
NOT_DONE = re.compile(
    r"\b(?:will|would|(?:plan|aim|hope|want|seek|intend|prepar|propos|expect|urg|demand|vow)\w*"
    r"|(?:due|set|about|poised|ready|scheduled|agreed|is|are) to|call(?:s|ed|ing)? (?:on|for)"
    r"|offer(?:s|ed)?|bids?|not|never|no|nearly|almost|denie[sd]|last (?:year|month)|ago"
    r"|before(?! \d| noon| dawn)|until|promis\w+|claim\w*|part(?:ly|ial\w*)|preliminary"
    r"|(?i:stage|round|leg|heat|(?:semi|quarter)-?final|primary))\b"
)
SETBACK = re.compile(
    r"\b(?:(?:cancel|scrap|abandon|reject|block|collaps|halt|suspend|postpon|delay|extend|renew"
    r"|shelv|veto|dismiss|defeat|eliminat|refus|drop|clos|end|fail|destroy|acquit|clear|surviv"
    r"|terminat|disqualifi|conced|ax|ditch|kill|miss|ban|bar|deni|adjourn|annul|overturn|quash"
    r"|repel|surrender|crash|dissolv|liquidat|revok|rescind|revers|defer|slip|discontinu|retain"
    r"|re-?elect|reappoint|reaffirm|paus|stop|demolish|explod|pull|prolong|mothball|wreck)"
    r"[lnprt]?ed\b(?! higher| lower)"
    r"|(?:shut|lost|froze|frozen|sank|died|upheld|kept|withdr[ae]wn?|instead|never|bankrupt)\b"
    r"|(?:called|broken?|put) off|(?:voted|turned|struck|broken?) down|voted (?:against|to keep)"
    r"|(?:rule[sd]?|ruling|pulled|thrown|threw|knocked|backed|run|ran) out|walked (?:away|out)"
    r"|(?:pushed|put|set|driven|moved|turned) back|back (?:by|to|until)|moved from"
    r"|(?:votes?|f[ae]ll|fallen|well|far) short|(?:fell|fallen) (?:through|apart)"
    r"|(?:g[ai]ven?|tore|torn|wound|winding) up|(?:went|gone) to\b|(?:is|are) (?:off|dead)\b"
    r"|off the (?:table|market)|on hold|for good|indefinitely|permanently|unchanged|unnecessary"
    r"|(?<!has )(?<!have )(?<!did )(?:can)?not\b|declined to|won['’]t|beyond repair|will miss"
    r"|no (?:longer|more|plans?|chance|intention|need)|no (?:\w+ ){1,2}(?:will|would|is|are)\b"
    r"|(?:will|would|to) (?:stay|remain|keep|continue|serve|(?:play|fight|carry) on|\w+ no\b)"
    rf"|(?:promised|pledged|vowed) not?\b|until{ABOUT}(?:{MONTH}|20\d\d|year|spring"
    r"|summer|autumn|winter)"
    r"|\w+-year (?:contract|term|extension)|(?:take|least|another) \w+ (?:more )?(?:years|months))"
)
ENDING = re.compile(
    r"\b(?:resigned|quit|stepped down|ousted|removed|sacked|fired|replaced|died|lifted|ended"
    r"|expired|repealed|revoked|reopened|resumed|cut|raised|collapsed)\b"
)
JUST_NOW = re.compile(
    r"(?i)\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|tonight|overnight|last night"
    r"|this (?:morning|afternoon|evening|week))\b"
)
# The setback is not the end of the matter.
STILL_OPEN = re.compile(
    r"\b(?:(?:will|to|would) (?:appeal|resume|try|retry)|for now|so far|yet|temporar\w+|briefly"
    r"|again on|meet again|amendments?|to (?:comment|discuss|say|rule out)|not given up"
    r"|next week|until (?:he|she|it|they|there)|but (?:\w+ ){0,3}(?:still|hopes?|insists?))\b"
)
# Where a sentence recalls an earlier setback: "the long-delayed dam", "after a bid was rejected".
BACKGROUND = re.compile(r", (?:which|who) [^,]*,|\b(?:[Dd]espite|After) [^,]*|\b(?!re-)\w+-\w+ed\b")
PUT_OFF = re.compile(rf"\b(?:until|till|to|before){ABOUT}$")
COMES_ONLY_THEN = re.compile(
    r"\b(?:(?:postponed|delayed|deferred|moved|rescheduled|slipped|(?:put|pushed) (?:back|off))"
    r"\b.* (?:to|until)|(?:wait|shut|closed|suspended|halted|shelved|frozen|not|no)\b.* "
    r"(?:until|before)|(?:set|scheduled)\b.* for|next \w+ (?:is|will be)(?: \w+)? (?:in|on))"
    rf"{ABOUT}$"
)
NO_DEED = re.compile(  # "the captured town", "90% built"
    r"(?:\b(?:the|an?|its|recently|newly|be|being|half|mostly|largely|thirds)|\d%|cent)[ -]$"
)
REGULAR_PAST = re.compile(r"(?<!e)ed$|(?:agr|fr|decr|guarant)eed$")  # not "need"
CLAUSE_END = re.compile(r",? (?:and|but|which|after|while)\b|[.;] |, (?=[a-z])")
IRREGULAR = {form: verb for verb, forms in VERBS.items() for form in forms if form and verb != "be"}


def is_plain_report(sentence: str) -> bool:
    """A whole sentence that does not guess. A headline's tense says nothing."""
    is_whole = sentence.rstrip("\"'”’)").endswith((".", "!"))
    return is_whole and len(sentence.split()) <= MOST_WORDS and not UNSURE.search(sentence)


def tells_of_setback(sentence: str, claim: str) -> bool:
    return any(word not in claim for word in SETBACK.findall(BACKGROUND.sub("", sentence)))


def clause_of_deed(sentence: str, claim: str) -> tuple[str, bool] | None:
    """The sentence up to the end of the clause that reports something done.

    With it, whether that deed is the claim's own verb rather than another word for it.
    """
    past = [
        word
        for word in WORD.finditer(sentence)
        if (word[0] in IRREGULAR or REGULAR_PAST.search(word[0]))
        and not NO_DEED.search(sentence, max(0, word.start() - 12), word.start())
    ]
    actions = {_root(word) for word in WORD.findall(claim)}
    own = next((word for word in past if _root(word[0]) in actions), None)
    if not (verb := own or next(iter(past), None)):
        return None
    ends = (end for end in CLAUSE_END.finditer(sentence, verb.end()) if _is_outside(claim, end))
    clause = sentence[: next((end.start() for end in ends), len(sentence))]
    if any(word not in claim for word in NOT_DONE.findall(clause)):
        return None
    if own and not _has_same_object(claim, clause, own):
        return None
    return clause, own is not None


def _is_outside(claim: str, joint: re.Match[str]) -> bool:
    """The "and" of "Avel and Brel" ends no clause if the claim has it too."""
    return joint.string[joint.start() : joint.end() + 4] not in claim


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


def is_put_off_beyond(sentence: str, day: date, deadline: date) -> bool:
    """Whether it says that nothing comes before a time after the deadline."""
    return any(
        one.first > deadline and COMES_ONLY_THEN.search(sentence, 0, one.start)
        for one in find_dates(sentence, day)
    )


def _root(word: str) -> str:
    """Alike for "ban" and "banned"."""
    return re.sub(r"(.)\1$", r"\1", "".join(terms(IRREGULAR.get(word, word))))[:6]
