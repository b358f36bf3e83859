import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    // Tests import the built package by name; Node loads it, exactly as it does for a user.
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 60_000,
  },
});
