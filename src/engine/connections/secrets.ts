const SECRET_NAME = 'password|passphrase|secret|token|credential|authorization|api[-_.]?key';
const SECRET_OPTION = new RegExp(SECRET_NAME, 'i');
/** The password of a URL, and a secret in a query string, a header or a list of settings. */
const EMBEDDED = [
  /:\/\/[^/:@\s]*:([^\s]+)@/g,
  new RegExp(`(?:${SECRET_NAME})[\\w.-]*\\s*[:=]\\s*(?:Bearer |Basic )?["']?([^"',;&\\s]+)`, 'gi'),
];

/** Blanks the secrets among these options out of a text. */
export function redactorFor(options: ReadonlyMap<string, string>): (text: string) => string {
  const secrets = [...options]
    .flatMap(([name, value]) => [
      ...(SECRET_OPTION.test(name) ? [value] : []),
      ...EMBEDDED.flatMap((pattern) => Array.from(value.matchAll(pattern), ([, secret = '']) => secret)),
    ])
    .filter((secret) => secret !== '')
    .flatMap((secret) => [secret, encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, '***'), text);
}
