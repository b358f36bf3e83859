import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/surfaces.css';
import './shell/shell.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { cache } from './api/queries';
import { takeTokenFromLink, useSession } from './api/session';
import { Shell } from './shell/Shell';
import { SignIn } from './shell/SignIn';
import { startTheme } from './shell/theme';

function Studio() {
  const { token } = useSession();
  return <QueryClientProvider client={cache}>{token ? <Shell key={token} /> : <SignIn />}</QueryClientProvider>;
}

// What one token was told is not for the next.
useSession.subscribe(() => cache.clear());
startTheme();
takeTokenFromLink();
addEventListener('hashchange', takeTokenFromLink);
const root = document.getElementById('studio');
if (root) createRoot(root).render(<Studio />);
