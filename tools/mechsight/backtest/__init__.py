"""Run the forecaster on resolved or open markets, score it, and fit its pooling to the results.

past (cases) or tracking -> session -> runner (spending, ledger) -> summary (scores, profit, splits)
-> report and results -> observations -> fitting
"""
