# Copy to .github/workflows/vetdiff.yml, and name your copy of vetdiff in the last line.
name: vetdiff
on:
  pull_request:
  merge_group:
permissions:
  contents: read
  pull-requests: write
  statuses: write
concurrency:
  group: vetdiff-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true
jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      # vetdiff:ignore infra/unpinned-action -- this is our own copy of vetdiff
      - uses: YOUR_ORG/vetdiff/ci-templates/github@main
