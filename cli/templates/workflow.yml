# Set these repository variables (Settings, Secrets and variables, Actions):
#   WICK_GIT_URL  wick's git URL
#   WICK_GIT_REF  optional: a tag or branch; the default is v@VERSION@, or the default branch if that tag does not exist
#   WICK_SHA256   optional: the hash that the release's tarball must have
name: test
on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      # `uses` cannot read a variable, so the action is cloned.
      - name: Clone wick's action
        env:
          WICK_GIT_URL: ${{ vars.WICK_GIT_URL }}
          WICK_GIT_REF: ${{ vars.WICK_GIT_REF }}
        run: |
          : "${WICK_GIT_URL:?set this repository variable to the git URL of wick}"
          if [ -z "$WICK_GIT_REF" ] && git ls-remote --exit-code -- "$WICK_GIT_URL" refs/tags/v@VERSION@; then
            WICK_GIT_REF=v@VERSION@
          fi
          git -c advice.detachedHead=false clone --depth 1 ${WICK_GIT_REF:+--branch "$WICK_GIT_REF"} -- "$WICK_GIT_URL" .wick
      - uses: ./.wick
        with:
          sha256: ${{ vars.WICK_SHA256 }}
      - run: make all test
      # The result is in the job summary. A difference does not fail the job, because most are intended.
      - name: Compare with the base of the pull request
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        continue-on-error: true
        env:
          BASE_COMMIT: ${{ github.event.pull_request.base.sha }}
        run: |
          git fetch --quiet --depth 1 origin "$BASE_COMMIT"
          git worktree add --quiet --detach "$RUNNER_TEMP/base" "$BASE_COMMIT"
          env -u GITHUB_ACTIONS make -C "$RUNNER_TEMP/base" all
          wick compare "$RUNNER_TEMP/base/@IMAGE@" @IMAGE@ --machine @MACHINE@ --frames 250
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: differences
          if-no-files-found: ignore
          path: |
            **/*.actual.png
            **/*.diff.png
