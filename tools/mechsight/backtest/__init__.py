"""Run the forecaster on resolved questions, score it, and fit its pooling to the results.

cases -> runner (spending, ledger) -> summary (scores) -> report and results -> fitting
"""
