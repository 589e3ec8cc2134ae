- id: vetdiff
  name: vetdiff
  description: Review what the changes introduce. Builds vetdiff, which takes a C compiler.
  entry: vetdiff hook pre-commit
  language: golang
  require_serial: true
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: vetdiff-system
  name: vetdiff
  description: Review what the changes introduce with the vetdiff that is on PATH.
  entry: vetdiff hook pre-commit
  language: system
  require_serial: true
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
