"""Read an HTML document: the steps, in order."""

from datetime import datetime

from prediction_sentence_embedding.pages.cleaning import clean_text, one_line
from prediction_sentence_embedding.pages.page import MOST_TITLE_CHARS, Page
from prediction_sentence_embedding.pages.read.article import article_text
from prediction_sentence_embedding.pages.read.boxes import Boxes
from prediction_sentence_embedding.pages.read.dates import Dating
from prediction_sentence_embedding.pages.read.hidden import remove_hidden
from prediction_sentence_embedding.pages.read.lines import read_lines
from prediction_sentence_embedding.pages.read.linked_data import linked_scripts, with_linked_text
from prediction_sentence_embedding.pages.read.marks import spell_out_marks
from prediction_sentence_embedding.pages.read.markup import own_address, own_title, parse


def read_document(html: str, url: str, saved_at: datetime | None) -> Page:
    if (tree := parse(html)) is None:
        return Page(url)
    url = url or own_address(tree)
    title = one_line(own_title(tree)[:MOST_TITLE_CHARS])
    scripts = linked_scripts(tree)
    dating = Dating(html, tree, scripts)
    remove_hidden(tree)
    spell_out_marks(tree)
    lines, boxes = read_lines(tree), Boxes(tree, title)
    text = with_linked_text(clean_text(article_text(tree, lines, boxes, title)), scripts)
    return dating.dated(Page(url, title, text), lines, boxes.headline, saved_at)
