# The checks of .ci/run, less the conformance cases, which are kept outside this repository.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        node: ["20", current]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends r-base-core tmux
      - run: npm ci
      - run: npm run check
      - run: sudo .ci/install/brokers.sh && sudo chown -R "$USER" .ci/tools && .ci/install/flink.sh
      - run: npm test
      - run: CHROMIUM=$(command -v google-chrome) npm run test:integration
      - run: npm run test:flink -- flights
      - run: npm install --prefix "$RUNNER_TEMP/onnx" --no-save --ignore-scripts onnxruntime-web@1
      - run: ONNX_FOLDER="$RUNNER_TEMP/onnx" npm run test:integration -- onnx
