name: stock_price_chat
author: mechsight
version: 0.1.0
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
dependencies: {}
