name: prediction_sentence_embedding
author: mechsight
version: 0.1.0
type: custom
description: Forecasts the probability that a Yes/No market resolves Yes, from dated
  web evidence, several model samples and the market's price.
license: Apache-2.0
aea_version: '>=2.0.0, <3.0.0'
fingerprint:
  prediction_sentence_embedding.py: bafybeib34el6awpkgy75e53a4ejk4q52s24rqawwfedvhkvgy45dp6keni
fingerprint_ignore_patterns: []
entry_point: prediction_sentence_embedding.py
callable: run_on_mech
dependencies: {}
