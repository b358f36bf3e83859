import type { Place } from '../source-error.js';

/** A function as another product's configuration declares it. */
export interface ForeignFunction {
  /** What queries call it. */
  readonly name: string;
  /** The Java class, or for a C++ function its own name. */
  readonly class: string;
  /** The static method, where the function is not the class as a whole. */
  readonly method?: string | undefined;
  /** What the declaration says of its kind and types, for whoever ports it. */
  readonly note?: string | undefined;
  readonly place: Place;
}
