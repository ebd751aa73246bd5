# Runs .ci/run. It needs the repository variable TESTDATA_REPOSITORY: see "CI" in docs/development.md.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: golang:1.27-bookworm
      # The tests make namespaces and start a Docker engine.
      options: --privileged --init
    steps:
      - name: Check that the test data is named
        if: vars.TESTDATA_REPOSITORY == ''
        run: |
          echo '::error::Set the repository variable TESTDATA_REPOSITORY, as docs/development.md says.'
          exit 1
      - uses: actions/checkout@v7
        with:
          path: pendra
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.TESTDATA_REPOSITORY }}
          token: ${{ secrets.TESTDATA_TOKEN || github.token }}
          path: shared/testdata
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run
        working-directory: pendra
        env:
          # A hosted runner's kernel may be too old to show every wall.
          PENDRA_TEST_EVERY_WALL: ${{ vars.TEST_EVERY_WALL }}
