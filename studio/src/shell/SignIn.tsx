import { useState } from 'react';
import { signIn, useSession } from '../api/session';
import { Button } from '../ui/Button';
import { TextField } from '../ui/Field';
import { Notice } from '../ui/states';
import logo from './logo.svg';

export function SignIn() {
  const { wasRefused } = useSession();
  const [token, setToken] = useState('');
  return (
    <main className="sign-in">
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          signIn(token.trim());
        }}
      >
        <img src={logo} alt="" width={36} height={36} />
        <h1>Millrace Studio</h1>
        <p className="muted">
          Open the link that <code>millrace studio</code> printed, or paste one of the server’s tokens.
        </p>
        {wasRefused && <Notice tone="bad">The server does not know that token.</Notice>}
        <TextField
          label="Token"
          hint="Unless the server was given its own, they are in .millrace/tokens."
          type="password"
          required
          pattern="\s*[!-~]+\s*"
          value={token}
          onChange={setToken}
        />
        <Button type="submit" look="primary">
          Open Studio
        </Button>
      </form>
    </main>
  );
}
