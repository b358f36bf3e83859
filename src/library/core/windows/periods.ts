/** The first time later than `time` that is a whole number of periods from `origin`, in either direction. */
export function boundaryAfter(time: number, origin: number, period: number): number {
  return origin + (Math.floor((time - origin) / period) + 1) * period;
}
