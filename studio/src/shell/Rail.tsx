import { Moon, Search, Sun } from 'lucide-react';
import { useRef } from 'react';
import { IconButton } from '../ui/Button';
import { openDialog } from './dialogs';
import { linkTo, type Place, VIEWS, type View } from './location';
import logo from './logo.svg';
import { MODIFIER } from './shortcuts';
import { toggleTheme, useTheme } from './theme';
import { VIEW_ENTRIES } from './views';

/** The links to the views. Each leads back to where one left it. */
export function Rail({ place }: { place: Place }) {
  const isDark = useTheme() === 'dark';
  const subjects = useRef<Partial<Record<View, string>>>({}).current;
  subjects[place.view] = place.subject;
  return (
    <nav className="rail" aria-label="Views">
      <img src={logo} alt="Millrace" width={26} height={26} />
      {VIEWS.map((view) => {
        const { title, icon: Icon } = VIEW_ENTRIES[view];
        return (
          <a key={view} href={linkTo(view, subjects[view])} aria-current={view === place.view && 'page'}>
            <Icon />
            {title}
          </a>
        );
      })}
      <IconButton icon={Search} label={`Go to anything (${MODIFIER} K)`} onClick={() => openDialog('palette')} />
      <IconButton icon={isDark ? Sun : Moon} label={isDark ? 'Light theme' : 'Dark theme'} onClick={toggleTheme} />
    </nav>
  );
}
