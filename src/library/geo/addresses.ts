import type { Position } from './sphere.js';

export interface Found extends Position {
  readonly address: string;
}

export const ADDRESS_PARTS = [
  'streetNumber',
  'neighborhood',
  'route',
  'administrativeAreaLevelTwo',
  'administrativeAreaLevelOne',
  'country',
  'countryCode',
  'postalCode',
  'formattedAddress',
] as const;

export type Address = { readonly [Part in (typeof ADDRESS_PARTS)[number]]?: string | undefined };

/** A source of addresses. */
export interface Geocoder {
  find(text: string): Found | null;
  addressAt(position: Position): Address;
  /** Lets go of what it holds. A later call takes it up again. */
  close(): void;
}
