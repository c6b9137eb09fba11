name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The libraries need the glibc that they were built with, so this is an old Ubuntu.
          - runner: ubuntu-22.04
            targets: x86_64-unknown-linux-gnu
          - runner: macos-latest
            targets: aarch64-apple-darwin,x86_64-apple-darwin
          - runner: windows-latest
            targets: x86_64-pc-windows-msvc
    runs-on: ${{ matrix.runner }}
    env:
      # So that players need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      # The licences in the packages' folders are links.
      - run: git config --global core.symlinks true
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Install Rust and maturin
        env:
          TARGETS: ${{ matrix.targets }}
        run: |
          rustup toolchain install 1.95.0 --profile minimal --target "$TARGETS" --no-self-update
          rustup default 1.95.0
          python -m pip install --constraint bindings/python/requirements.txt maturin
      - run: python release/build.py --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: platform-${{ matrix.runner }}
          if-no-files-found: error
          path: |
            dist
            !dist/modstack-godot-*
            !dist/com.modstack.engine-*

  join:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v5
        with:
          pattern: platform-*
          merge-multiple: true
          path: dist
      - name: Make one add-on and one Unity package
        run: |
          mv dist/libraries libraries
          python release/build.py --join libraries --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
