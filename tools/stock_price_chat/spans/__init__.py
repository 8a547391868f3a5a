"""Step 1 of `understand`: a turn's text becomes a row of tagged spans.

    "Nike's high since May?" -> Nike (company), s (filler), high (measure), since May (date)

Start at `scan`, which makes the row, and `tags`, which says what each tag means. `story` and
`clauses` then part the question from the talk around it.
"""
