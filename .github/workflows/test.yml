name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: npm test
      - run: npm start

  install:
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
        npm: [10, 11, 12]
        # npm 12 needs Node 22.
        exclude: [{ node: 20, npm: 12 }]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          check-latest: true
      - run: npm install -g npm@${{ matrix.npm }}
      - run: npm run test:install

  everything:
    name: lint, types, real hosts and installs
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          # Some of the hosts need it.
          node-version: 24
          check-latest: true
      - name: Allow the namespaces that isolate the hosts
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends bubblewrap iproute2 socat tmux unzip
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run
