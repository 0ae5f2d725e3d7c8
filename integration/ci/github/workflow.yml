# Copy this to .github/workflows/spanner-tidy.yml, and the directory `action` to .github/actions/spanner-tidy.
name: spanner-tidy

on:
  pull_request:
  # A pull request can read the cache of the branch that it is to be merged into.
  push:
    branches: [main]

permissions:
  # In a private repository, upload-sarif reads the workflow run.
  actions: read
  contents: read
  pull-requests: write
  security-events: write

jobs:
  spanner-tidy:
    runs-on: ubuntu-latest
    # An image with git, spanner-tidy and what the project needs to build.
    container: ${{ vars.SPANNER_TIDY_IMAGE }}
    steps:
      - uses: actions/checkout@v7
        with:
          # Review comments use the line numbers of the branch, not those of the merge commit.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0

      - name: Configure
        # Also build whatever generates headers, such as protoc's.
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON

      - uses: ./.github/actions/spanner-tidy
        id: lint
        with:
          build: build

      # Optional: keeps the repository's code scanning alerts up to date.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && github.event_name == 'push' && steps.lint.outputs.sarif }}
        with:
          sarif_file: ${{ steps.lint.outputs.sarif }}
