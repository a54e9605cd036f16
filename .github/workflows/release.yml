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
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-latest, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup target add "$TARGET"
      - run: cargo build --release --locked --target "$TARGET"
      - name: Try the binary
        run: |
          test "$("target/$TARGET/release/tfvalues" --version)" = "tfvalues ${GITHUB_REF_NAME#v}"
          "target/$TARGET/release/tfvalues" check examples --exit-zero
      - name: Pack it
        run: |
          mkdir dist
          cp LICENSE README.md "target/$TARGET/release"
          cd "target/$TARGET/release"
          if [[ $TARGET == *windows* ]]; then
            7z a "../../../dist/tfvalues-$TARGET.zip" tfvalues.exe LICENSE README.md
          else
            tar -czf "../../../dist/tfvalues-$TARGET.tar.gz" tfvalues LICENSE README.md
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum tfvalues-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes tfvalues-* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
