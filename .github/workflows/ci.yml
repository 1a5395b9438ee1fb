name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: Every check, in real Chromium
    runs-on: ubuntu-latest
    # Ubuntu's Chromium is a Snap, which cannot read the disposable profile.
    container: rust:bookworm
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade is tried from a released commit.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
      - run: cargo package --workspace --locked
      - run: cargo xtask try-install

  other-systems:
    name: Windows under Wine, macOS by its types, and the workflows
    runs-on: ubuntu-latest
    container: rust:bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: docker://rhysd/actionlint:1.7.12
      - run: rustup component add clippy
      - run: cargo xtask windows
      - run: cargo xtask macos

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable
      - run: cargo clippy --workspace --locked -- --deny warnings
      - run: cargo test --workspace --locked --exclude agentic-tabs-e2e
