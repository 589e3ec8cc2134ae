# Copy to .gitea/workflows/vetdiff.yml, and name your image.
name: vetdiff
on: pull_request
permissions:
  contents: read
  pull-requests: write
  statuses: write
jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/cache/restore@v4
        id: cache
        with:
          path: .vetdiff-cache
          key: vetdiff-${{ github.event.pull_request.number }}-${{ github.run_id }}
          restore-keys: |
            vetdiff-${{ github.event.pull_request.number }}-
            vetdiff-
      - name: Let the image's user write to the cache
        run: mkdir -p .vetdiff-cache && chown -R 10001 .vetdiff-cache
      - uses: docker://registry.example.com/vetdiff:latest
        with:
          args: ci
        env:
          VETDIFF_TOKEN: ${{ secrets.GITEA_TOKEN }}
          VETDIFF_CACHE_DIR: .vetdiff-cache
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: .vetdiff-cache
          key: ${{ steps.cache.outputs.cache-primary-key }}
