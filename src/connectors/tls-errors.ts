/** Whether a connection failed over a certificate, or over TLS as such, which no further attempt will mend. */
export function isTlsError(error: unknown): boolean {
  return /CERT|^UNABLE_TO_|^ERR_(SSL|TLS|OSSL)_/.test(String(Reflect.get(Object(error), 'code')));
}
