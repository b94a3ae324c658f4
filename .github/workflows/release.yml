# Pushing the tag vVERSION publishes a release. A manual run only builds and checks the packages.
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

jobs:
  build:
    runs-on: ubuntu-24.04
    # The Windows build compiles this release's library sources, and wick-play needs at least its C library's version.
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check that the tag is the project's version
        if: github.ref_type == 'tag'
        run: |
          if ! grep -qF "project(wick VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt; then
            echo "the tag $GITHUB_REF_NAME is not the version in CMakeLists.txt" >&2
            exit 1
          fi
      # Debian's GCC and CMake are older than wick requires.
      - id: toolchain
        uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: toolchain
          create-args: gxx_impl_linux-64=16 cmake=4.4
          init-shell: none
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          package-manager-cache: false
      - name: Select the toolchain
        env:
          TOOLCHAIN_PREFIX: ${{ steps.toolchain.outputs.environment-path }}
        run: |
          mkdir "$RUNNER_TEMP/bin"
          printf '#!/bin/sh\nexec "%s" --sysroot=/ "$@"\n' "$TOOLCHAIN_PREFIX/bin/x86_64-conda-linux-gnu-g++" > "$RUNNER_TEMP/bin/c++"
          chmod +x "$RUNNER_TEMP/bin/c++"
          ln -s "$TOOLCHAIN_PREFIX"/bin/{cmake,cpack,ctest} "$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
          echo "CXX=$RUNNER_TEMP/bin/c++" >> "$GITHUB_ENV"
      - run: make demo package
      - run: scripts/install-packages test && scripts/check-separate-compilation build-separate
      - run: make windows
      - run: make vsix
      - name: Check the packages
        run: |
          scripts/install-packages wine
          mkdir packages
          cp build/wick-*.tar.gz build/wick_*.deb build-windows/wick-*.zip build/wick.vsix build/cli/wick.schema.json packages
          scripts/check-package packages/*.{tar.gz,deb,zip}
          cd packages
          sha256sum wick* > SHA256SUMS
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: packages
          if-no-files-found: error

  # Only this job can write to the repository, and it runs none of the build's code.
  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: packages
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --title "wick ${GITHUB_REF_NAME#v}" \
            --notes "$(printf 'CHANGELOG.md lists the changes. SHA-256:\n\n' && sed 's/^/    /' SHA256SUMS)" wick* SHA256SUMS
