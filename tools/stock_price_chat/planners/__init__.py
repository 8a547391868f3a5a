"""Step 2 of `understand`: which of a turn's words matter.

turn     the spans that ask something, without the small talk
rules    quote them all, if none is unknown
hosted   a model quotes them, as does the one in the `local` package
check    holds any planner's Reading to the spans
"""
