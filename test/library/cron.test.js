import { parseCron } from 'millrace/sdk';
import { describe, expect, it } from 'vitest';

/** Schedules run in local time, so these tests do too. */
const local = (text) => new Date(text).getTime();

describe('parseCron', () => {
  it.each([
    ['0/5 * * * * ?', '2026-01-01T00:00:05'],
    ['0 30 9 * * ?', '2026-01-01T09:30:00'],
    ['0 0 12 ? * 1', '2026-01-04T12:00:00'],
    ['0 0 12 ? * MON-WED', '2026-01-05T12:00:00'],
    ['0 0 12 ? * L', '2026-01-03T12:00:00'],
    ['0 0 12 ? * 6L', '2026-01-30T12:00:00'],
    ['0 0 12 ? * 6#3', '2026-01-16T12:00:00'],
    ['0 0 12 L FEB ?', '2026-02-28T12:00:00'],
    ['0 0 12 3W * ?', '2026-01-02T12:00:00'],
    ['0 0 12 1 1 ? 2030', '2030-01-01T12:00:00'],
  ])('%s first fires at %s', (text, expected) => {
    expect(parseCron(text)(local('2026-01-01T00:00:00'))).toBe(local(expected));
  });

  it('gives the very next second to a time just before it', () => {
    expect(parseCron('* * * * * ?')(local('2026-01-01T00:00:00.999'))).toBe(local('2026-01-01T00:00:01'));
  });

  it('gives nothing once the schedule has run out', () => {
    expect(parseCron('0 0 12 * * ? 2025')(local('2026-01-01T00:00:00'))).toBeUndefined();
  });

  it.each(['', '* * * * *', '61 * * * * ?', '0 0 0 ? * 0', '2026-01-01T00:00:00'])('refuses "%s"', (text) => {
    expect(() => parseCron(text)).toThrow(`"${text}" is not a cron expression`);
  });
});
