/** A distance in miles, to the nearest kilometre. */
export function kilometres(miles: number): number {
  return Math.round(miles * 1.609344);
}
