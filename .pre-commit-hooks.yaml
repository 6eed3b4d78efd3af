- id: tornado
  name: tornado
  description: Reviews what is being committed. pre-commit builds tornado once
  language: rust
  entry: tornado check --staged --pass-unjudged
  pass_filenames: false
  always_run: true
  # The review is worth reading when it passes, too.
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: tornado-system
  name: tornado
  description: The same, with the tornado that is on PATH
  language: system
  entry: tornado check --staged --pass-unjudged
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
