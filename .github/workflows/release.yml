name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu, since a program needs the glibc that it was built with.
          - { os: ubuntu-22.04, demo: true }
          - { os: ubuntu-22.04-arm }
          - { os: macos-15-intel }
          - { os: macos-15, demo: true }
          - { os: windows-2025, demo: true }
          - { os: windows-11-arm }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: dtolnay/rust-toolchain@stable
      - run: cargo xtask dist
        env:
          # So that Windows needs no Visual C++ runtime.
          RUSTFLAGS: ${{ runner.os == 'Windows' && '-C target-feature=+crt-static' || '' }}
      - name: The tag is the version
        run: test "$(target/release/agentic-tabs --version)" = "agentic-tabs ${GITHUB_REF_NAME#v}"
      - if: matrix.demo
        id: browser
        uses: browser-actions/setup-chrome@v2
      - if: matrix.demo
        name: Organize a real browser with the released program
        run: |
          cargo build --bins --package agentic-tabs --package agentic-tabs-e2e
          target/debug/demo "$GITHUB_WORKSPACE/target/release/agentic-tabs"
        env:
          AGENTIC_TABS_BROWSER: ${{ steps.browser.outputs.chrome-path }}
      - name: Leave the files that suit every system to one of them
        if: matrix.os != 'ubuntu-22.04'
        run: find target/dist -type f ! -name '*-linux-*' ! -name '*-macos-*' ! -name '*-darwin-*' ! -name '*-windows-*' -delete
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist

  draft:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/download-artifact@v4
        with:
          path: target/dist
          merge-multiple: true
      - run: cargo xtask dist --index
      - name: The registry's schema accepts server.json
        run: |
          schema=$(jq --raw-output '."$schema"' target/dist/server.json)
          pipx run check-jsonschema --schemafile "$schema" target/dist/server.json
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes target/dist/*
        env:
          GH_TOKEN: ${{ github.token }}
