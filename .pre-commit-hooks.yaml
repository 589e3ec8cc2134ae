- id: vetdiff
  name: vetdiff
  description: Review the staged changes. Builds vetdiff, which takes a C compiler.
  entry: vetdiff review --staged
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: vetdiff-system
  name: vetdiff
  description: Review the staged changes with the vetdiff that is on PATH.
  entry: vetdiff review --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
