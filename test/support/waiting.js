import { vi } from 'vitest';

/** Waits until the check no longer throws. The limit is only there to end a test that has failed. */
export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 25 });
