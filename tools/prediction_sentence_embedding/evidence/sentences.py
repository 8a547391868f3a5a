"""Split a paragraph into sentences."""

import re

# A stop after a lone capital ("U.S.", "J. Smith") ends none, and a closing quote stays behind.
STOP = re.compile(r"""(?:[!?।؟]|(?<!\b[A-Z])\.)["'”’)\]]{0,3} (?![a-z])|[。！？][」』”）]?""")
ABBREVIATIONS = frozenset(
    """Mr Mrs Ms Messrs Dr Prof St Mt Ft Jr Sr Rev Gov Sen Sens Rep Reps Pres Sec Gen Adm Lt Col Sgt
    Capt Maj Inc Corp Co Ltd Bros Ave Blvd No Nos Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec
    Ala Ariz Ark Calif Colo Conn Del Fla Ga Ill Ind Kan Kans Ky La Md Mass Mich Minn Miss Mo Mont
    Neb Nev Okla Ore Pa Tenn Va Vt Wash Wis Wyo v vs a.m p.m e.g i.e approx est""".split()
)
LAST_WORD = re.compile(r"[\w.]+$")
MOST_ABBREVIATION_CHARS = 8


def split_sentences(paragraph: str) -> list[str]:
    sentences, start = [], 0
    for stop in STOP.finditer(paragraph):
        at = stop.start()
        word = LAST_WORD.search(paragraph[max(at - MOST_ABBREVIATION_CHARS, 0) : at])
        is_number = paragraph[start:at].isdecimal()  # of an item
        if stop[0] != ". " or not (is_number or (word and word[0] in ABBREVIATIONS)):
            sentences.append(paragraph[start : stop.end()].rstrip())
            start = stop.end()
    return [*sentences, paragraph[start:]] if paragraph[start:] else sentences
