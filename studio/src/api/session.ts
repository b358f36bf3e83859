// The token. It is kept for this tab alone, and travels only in a header, so no other site can borrow it.
import { create } from 'zustand';

const KEY = 'millrace:token';

interface Session {
  readonly token: string | null;
  readonly wasRefused: boolean;
}

export const useSession = create<Session>(() => ({ token: sessionStorage.getItem(KEY), wasRefused: false }));

export function signIn(token: string): void {
  sessionStorage.setItem(KEY, token);
  useSession.setState({ token, wasRefused: false });
}

export function signOut({ wasRefused }: Pick<Session, 'wasRefused'>): void {
  sessionStorage.removeItem(KEY);
  useSession.setState({ token: null, wasRefused });
}

/** Takes the token from a link such as `millrace studio` prints, and out of the address bar. */
export function takeTokenFromLink(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return;
  history.replaceState(null, '', location.pathname);
  signIn(token);
}
