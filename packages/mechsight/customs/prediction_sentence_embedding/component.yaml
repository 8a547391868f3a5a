name: prediction_sentence_embedding
author: mechsight
version: 0.2.0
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
dependencies:
  beautifulsoup4:
    version: '>=4.12.2'
  charset-normalizer:
    version: '>=3.4.4'
  curl-cffi:
    version: '>=0.16.3'
  holidays:
    version: '>=0.86'
  htmldate:
    version: '>=1.6.0'
  lxml:
    version: '>=6.0.2'
  lxml-html-clean:
    version: '>=0.4.4'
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
  requests:
    version: '>=2.32.5'
  safetensors:
    version: '>=0.8.0'
  tiktoken:
    version: '>=0.12.0'
  tokenizers:
    version: '>=0.23.3'
  trafilatura:
    version: '>=1.6.3'
  tzdata:
    version: '>=2026.6'
  urllib3:
    version: '>=2.8.1'
  wordllama:
    version: '>=0.4.0.post1'
  yfinance:
    version: '>=0.2.59'
