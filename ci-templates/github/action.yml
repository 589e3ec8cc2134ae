name: vetdiff
description: Review what a change introduced, and comment on its pull request.

inputs:
  token:
    description: The token that fetches and comments.
    default: ${{ github.token }}
  args:
    description: Further arguments of `vetdiff ci`, separated by spaces.
    default: ""
  archive:
    description: The URL or path of a release's .tar.gz for the runner's system. Without it, vetdiff is built.
    default: ""
  sha256:
    description: The archive's checksum, from the release's list. It is required with an archive.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      name: Identify the source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../.."
        echo "root=$PWD" >> "$GITHUB_OUTPUT"
        echo "day=$(date -u +%F)" >> "$GITHUB_OUTPUT"
        echo "hash=$(find . -name .git -prune -o -type f -print0 | sort -z | xargs -0 cat | git hash-object --stdin)" >> "$GITHUB_OUTPUT"

    - if: inputs.archive != ''
      name: Unpack vetdiff
      shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        SHA256: ${{ inputs.sha256 }}
      run: |
        case $ARCHIVE in
          *://*) curl -fsSL --retry 3 -o "$RUNNER_TEMP/vetdiff.tar.gz" "$ARCHIVE" ;;
          *) cp -- "$ARCHIVE" "$RUNNER_TEMP/vetdiff.tar.gz" ;;
        esac
        echo "$SHA256  $RUNNER_TEMP/vetdiff.tar.gz" | shasum -a 256 --check --strict
        mkdir -p "$RUNNER_TEMP/vetdiff-bin"
        tar -xzf "$RUNNER_TEMP/vetdiff.tar.gz" --strip-components=1 -C "$RUNNER_TEMP/vetdiff-bin"

    # Caches are saved in steps of their own, because a job that blocks saves none at its end.
    # Under pull_request_target they can only be read.
    - id: binary
      if: inputs.archive == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/vetdiff-bin
        key: vetdiff-bin-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: inputs.archive == '' && steps.binary.outputs.cache-hit != 'true'
      uses: actions/setup-go@v5
      with:
        go-version-file: ${{ steps.source.outputs.root }}/go.mod
        cache: false
    - if: inputs.archive == '' && steps.binary.outputs.cache-hit != 'true'
      name: Build vetdiff
      shell: bash
      working-directory: ${{ steps.source.outputs.root }}
      run: go build -trimpath -buildvcs=false -ldflags='-s -w' -o "$RUNNER_TEMP/vetdiff-bin/" ./cmd/vetdiff
    - if: inputs.archive == '' && steps.binary.outputs.cache-hit != 'true' && github.event_name != 'pull_request_target'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/vetdiff-bin
        key: ${{ steps.binary.outputs.cache-primary-key }}

    - id: answers
      if: contains(inputs.args, '--llm')
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/vetdiff-cache/llm
        key: vetdiff-llm-${{ github.event.pull_request.number }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: vetdiff-llm-${{ github.event.pull_request.number }}-
    - id: advisories
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/vetdiff-cache/advisories
        key: vetdiff-advisories-${{ steps.source.outputs.day }}
        restore-keys: vetdiff-advisories-
    - name: Review
      shell: bash
      env:
        VETDIFF_TOKEN: ${{ inputs.token }}
        VETDIFF_CACHE_DIR: ${{ runner.temp }}/vetdiff-cache
        VETDIFF_ARGS: ${{ inputs.args }}
      run: |
        read -r -a args <<< "${VETDIFF_ARGS//$'\n'/ }"
        "$RUNNER_TEMP/vetdiff-bin/vetdiff" ci "${args[@]}"
    - if: ${{ !cancelled() && contains(inputs.args, '--llm') && github.event_name != 'pull_request_target' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/vetdiff-cache/llm
        key: ${{ steps.answers.outputs.cache-primary-key }}
    - id: downloaded
      if: ${{ !cancelled() && steps.advisories.outputs.cache-hit != 'true' && github.event_name != 'pull_request_target' }}
      shell: bash
      run: if [ -d "$RUNNER_TEMP/vetdiff-cache/advisories" ]; then echo "any=true" >> "$GITHUB_OUTPUT"; fi
    - if: ${{ !cancelled() && steps.downloaded.outputs.any == 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/vetdiff-cache/advisories
        key: ${{ steps.advisories.outputs.cache-primary-key }}
