# Copy this to .github/workflows/ctxc.yml, and put ctxc's repository and a tag in the place of OWNER/ctxc@TAG.
# The job fails on a new Critical or Warning finding, and when a limit under [budget] in
# .ctxc.toml (min_score, max_tokens) is broken.
# Remove the last step if the repository has no code scanning.

name: ctxc

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  # For the SARIF upload; `actions` only in a private repository.
  security-events: write
  actions: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The history tells what is new, and proves stale text.
          fetch-depth: 0
          persist-credentials: false

      - id: ctxc
        uses: OWNER/ctxc@TAG

      - if: ${{ !cancelled() && steps.ctxc.outputs.sarif }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.ctxc.outputs.sarif }}
          category: ctxc
