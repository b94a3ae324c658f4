name: Set up wick
description: Puts wick on PATH. Installs a released package, checked by its hash, or else builds wick once and caches it.
branding:
  icon: cpu
  color: orange

inputs:
  package-url:
    description: >-
      The URL of a tarball or zip to install. The default is this runner's package of the release that the action's
      ref names. With no such package, wick is built from the action's own source.
  sha256:
    description: The package's SHA-256. The default is its entry in the file SHA256SUMS beside it.

outputs:
  origin:
    description: Where wick came from, which is `package`, `cache` or `build`.
    value: ${{ steps.path.outputs.origin }}
  version:
    description: The version of the installed wick.
    value: ${{ steps.path.outputs.version }}

runs:
  using: composite
  steps:
    - id: package
      name: Install a released package
      shell: bash
      env:
        PACKAGE_URL: ${{ inputs.package-url }}
        PACKAGE_SHA256: ${{ inputs.sha256 }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/scripts/run-action-step" install-package

    - id: cache
      if: steps.package.outputs.cache-key != ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.package.outputs.prefix }}
        key: ${{ steps.package.outputs.cache-key }}

    - id: toolchain
      if: steps.package.outputs.toolchain-packages != '' && steps.cache.outputs.cache-hit != 'true'
      uses: mamba-org/setup-micromamba@v3
      with:
        environment-name: wick-toolchain
        create-args: ${{ steps.package.outputs.toolchain-packages }}
        init-shell: none
        generate-run-shell: false
        micromamba-root-path: ${{ runner.temp }}/wick-micromamba
        micromamba-binary-path: ${{ runner.temp }}/wick-micromamba-bin/micromamba

    - id: build
      name: Build wick
      if: steps.package.outputs.cache-key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        TOOLCHAIN_PREFIX: ${{ steps.toolchain.outputs.environment-path }}
      run: bash "$GITHUB_ACTION_PATH/scripts/run-action-step" build-source

    # actions/cache would save only at the end of a job that passes, so a failing test would rebuild wick on each push.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.package.outputs.prefix }}
        key: ${{ steps.package.outputs.cache-key }}

    - id: path
      name: Add wick to PATH
      shell: bash
      env:
        ORIGIN: ${{ steps.build.outcome == 'success' && 'build' || steps.cache.outcome == 'success' && 'cache' || 'package' }}
      run: bash "$GITHUB_ACTION_PATH/scripts/run-action-step" add-to-path
