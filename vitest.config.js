import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// Integration tests install packages, so they run only with `--mode integration`. All others need Node alone.
const INTEGRATION_TESTS = 'test/integration/**/*.test.js';
// These start Flink clusters, and run only with `--mode flink`.
const FLINK_TESTS = 'test/integration/flink/*.test.js';

const MODES = {
  // Each of these files keeps several processes busy.
  integration: { include: [INTEGRATION_TESTS], exclude: [FLINK_TESTS], maxWorkers: 2 },
  flink: { include: [FLINK_TESTS], fileParallelism: false },
};

export default defineConfig(({ mode }) => ({
  test: {
    ...(MODES[mode] ?? {
      include: ['test/**/*.test.js'],
      exclude: [INTEGRATION_TESTS],
      maxWorkers: availableParallelism(),
    }),
    // The debugger's test needs a WebSocket client, which Node 20 keeps behind a flag.
    execArgv: mode === 'integration' && !globalThis.WebSocket ? ['--experimental-websocket'] : [],
    // Tests import the built package by name; Node loads it, exactly as it does for a user.
    server: { deps: { external: [/\/dist\//] } },
    // These only end what hangs. A slow or busy machine must not reach them.
    testTimeout: 300_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 90_000 } },
  },
}));
