name: stock_price_chat
author: mechsight
version: 0.2.0
type: custom
description: Answers plain-English questions about past and present prices of stocks,
  funds, indices, crypto and currencies. This is not a prediction tool.
license: Apache-2.0
aea_version: '>=2.0.0, <3.0.0'
fingerprint:
  stock_price_chat.py: bafybeig6vuslebulgq2bmkiwbg66mpyprzu7m74ocxitbek4za72sqzwri
fingerprint_ignore_patterns: []
entry_point: stock_price_chat.py
callable: run_on_mech
dependencies:
  charset-normalizer:
    version: '>=3.4.4'
  curl-cffi:
    version: '>=0.16.3'
  holidays:
    version: '>=0.86'
  numpy:
    version: '>=2.2.6'
  openai:
    version: '>=1.93.0'
  pydantic:
    version: '>=2.12.0'
  python-dateutil:
    version: '>=2.8.2'
  rapidfuzz:
    version: '>=3.14.5'
  tzdata:
    version: '>=2026.6'
  yfinance:
    version: '>=0.2.59'
