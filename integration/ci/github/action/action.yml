name: spanner-tidy
description: >-
  Finds misuse of Cloud Spanner in C++, and posts the fixes as suggested changes.
  spanner-tidy must be on the PATH, and the project's generated headers built.

inputs:
  build:
    description: The directory that contains compile_commands.json.
    default: build
  since:
    description: Report only what was introduced after this revision. If empty, report everything.
    default: ${{ github.event.pull_request.base.sha }}
  baseline:
    description: A file from --write-baseline, whose findings are suppressed.
    default: ''
  fail-on:
    description: advice, warning, error or never.
    default: warning
  suggest:
    description: Whether to comment on the pull request. A fork's token may not.
    default: ${{ github.event.pull_request.head.repo.full_name == github.repository }}
  token:
    description: A token that may write to pull requests.
    default: ${{ github.token }}

outputs:
  sarif:
    description: The path of a SARIF report, for code scanning.
    value: ${{ runner.temp }}/spanner-tidy.sarif

runs:
  using: composite
  steps:
    - uses: actions/cache/restore@v6
      id: cache
      with:
        path: ${{ runner.temp }}/spanner-tidy-cache
        key: spanner-tidy-${{ runner.os }}-${{ github.job }}-${{ github.sha }}
        restore-keys: spanner-tidy-${{ runner.os }}-${{ github.job }}-

    - name: Analyze
      id: analyze
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/analyze.sh"
      env:
        BUILD: ${{ inputs.build }}
        SINCE: ${{ inputs.since }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON: ${{ inputs.fail-on }}

    # actions/cache saves only if the job succeeds, and a finding fails it.
    - uses: actions/cache/save@v6
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/spanner-tidy-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - uses: reviewdog/action-setup@v1
      if: inputs.suggest == 'true'
      with:
        reviewdog_version: v0.21.3

    # Without a filter, reviewdog posts nothing if ten findings lie outside the changed files.
    # Those findings, and the errors of the run, are annotations of the step Analyze.
    - name: Post the findings and their fixes
      if: inputs.suggest == 'true'
      shell: bash
      run: >-
        reviewdog -f=rdjson -name=spanner-tidy -reporter=github-pr-review -filter-mode=file
        <"$RUNNER_TEMP/spanner-tidy.rdjson"
      env:
        REVIEWDOG_GITHUB_API_TOKEN: ${{ inputs.token }}

    - name: Fail on findings
      shell: bash
      run: exit "$STATUS"
      env:
        STATUS: ${{ steps.analyze.outputs.status }}
