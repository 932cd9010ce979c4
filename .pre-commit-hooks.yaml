# Deleting any file can break the text that names it, so both run on every commit.
- id: ctxc
  name: ctxc
  description: Refuses a commit that brings a new finding or breaks a budget. Needs ctxc on PATH.
  entry: ctxc check --staged --base HEAD --fail-on new
  language: system
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: ctxc-from-source
  name: ctxc
  description: The same, with a ctxc that pre-commit compiles once.
  entry: ctxc check --staged --base HEAD --fail-on new
  language: rust
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
