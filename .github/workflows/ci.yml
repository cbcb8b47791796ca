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
  ci:
    runs-on: ubuntu-latest
    # The linters' verdicts change with their versions, and the tree is kept clean under Debian 12's.
    container: debian:12
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run
