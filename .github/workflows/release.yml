# Tests and builds on each platform. A tag also gets a draft release. See docs/releasing.md.

name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      # Tests compare files byte for byte, and the npm launcher has to start on Unix.
      - run: git config --global core.autocrlf false

      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Hold the tag against the version
        if: github.ref_type == 'tag'
        run: grep -x "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update

      - name: Install what the tests drive, and what traces a prompt
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y zsh fish dbus valgrind

      - run: cargo test --locked

      - run: python contrib/release/build "$RUNNER_TEMP/release"

      - run: python contrib/release/test "$RUNNER_TEMP/release"

      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: ${{ runner.temp }}/release
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: built

      - name: Gather the files
        # Every platform packs the npm launcher. Linux's comes last, and has the executable bit.
        run: |
          mkdir release
          for platform in built/windows-* built/macos-* built/ubuntu-*; do
            (cd "$platform" && sha256sum --check SHA256SUMS)
            cp "$platform"/ctxc-* release/
          done
          cd release
          sha256sum ctxc-* > SHA256SUMS

      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes release/*
