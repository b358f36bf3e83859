export interface MediatorsOptions {
  /** What messages call the configuration. */
  readonly file?: string;
}

/** Properties of the default scope. */
export type Properties = Readonly<Record<string, string>>;

/** A payload is XML text, or a JSON object or array. It is never changed. Both methods throw a `ProcessingError`. */
export interface Mediators {
  /** Gives the new payload. */
  apply(payload: unknown, properties?: Properties): unknown;
  /** Also gives the properties as the mediators left them, each as text. */
  run(payload: unknown, properties?: Properties): { payload: unknown; properties: Record<string, string> };
}
