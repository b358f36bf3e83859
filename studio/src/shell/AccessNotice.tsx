import { useMay } from '../api/access';
import { signOut } from '../api/session';
import { Notice } from '../ui/states';

/** Says what a token that may not deploy is good for. */
export function AccessNotice() {
  const mayRead = useMay('read');
  if (useMay('deploy')) return null;
  const change = (
    <button type="button" className="link" onClick={() => signOut({ wasRefused: false })}>
      Use another token
    </button>
  );
  return (
    <Notice tone="warning" action={change}>
      {mayRead
        ? 'This token may only read: files, what is deployed, and the server’s tables.'
        : 'This token may only send events, so there is nothing that Studio can show.'}
    </Notice>
  );
}
