# Builds and tests kiln on each system, packages the programs, and uses the packages on each.
name: Packages

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  program:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { system: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: win-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { system: win-arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc }
          - { system: osx-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { system: osx-arm64, runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - name: Test
        # The tests that need FFmpeg, Chromium or certain fonts then say that they skipped.
        run: CI=false cargo test --locked --package contentkiln --package contentkiln-build --package contentkiln-pipeline --package contentkiln-cli
      - name: Build
        run: |
          options=(--locked --profile dist --package contentkiln-cli --bin kiln)
          case "$RUNNER_OS" in
            Linux)
              # The build looks for Zig through the first Python on the path.
              python3 -m venv "$RUNNER_TEMP/zig" && "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild
              PATH="$RUNNER_TEMP/zig/bin:$PATH" cargo zigbuild "${options[@]}" --target "$TARGET.2.17"
              ;;
            Windows) RUSTFLAGS="-C target-feature=+crt-static" cargo build "${options[@]}" --target "$TARGET" ;;
            *) cargo build "${options[@]}" --target "$TARGET" ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: |
            target/${{ matrix.target }}/dist/kiln
            target/${{ matrix.target }}/dist/kiln.exe
          if-no-files-found: error

  package:
    needs: program
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - uses: actions/download-artifact@v4
        with:
          path: programs
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Package
        run: |
          given=()
          for file in programs/*/kiln*; do
            chmod +x "$file"
            given+=(--program "$(basename "$(dirname "$file")")=$file")
          done
          cargo run --locked --package xtask -- package --out dist "${given[@]}"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist

  use:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, windows-11-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: dist
      - run: dotnet/tests/run dist
