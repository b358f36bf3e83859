import { useQuery } from '@tanstack/react-query';
import { Activity, FilePlus, Package, Plus, SquareFunction, SunMoon } from 'lucide-react';
import { useMay } from '../api/access';
import { appsQuery, catalogQuery, filesQuery } from '../api/queries';
import { LANGUAGES } from '../files/languages';
import { Dialog } from '../ui/Dialog';
import { type Choice, Picker } from '../ui/Picker';
import { openDialog } from './dialogs';
import { goTo, VIEWS } from './location';
import { toggleTheme } from './theme';
import { VIEW_ENTRIES } from './views';

const CHANGES: readonly Choice[] = [
  { name: 'New file', icon: FilePlus, pick: () => openDialog('new-file') },
  { name: 'New function', icon: Plus, pick: () => openDialog('new-function') },
  { name: 'Pack and deploy functions', icon: Package, pick: () => openDialog('deploy-functions') },
].map((command) => ({ group: 'Commands', ...command }));

/** Reaches any file, app, function, view or command from the keyboard. */
export default function Palette({ onClose }: { onClose: () => void }) {
  const mayDeploy = useMay('deploy');
  const files = useQuery(filesQuery).data?.files ?? [];
  const apps = useQuery({ ...appsQuery, refetchInterval: false }).data ?? [];
  const own = useQuery(catalogQuery).data?.functions.filter(({ isOwn }) => isOwn) ?? [];
  const choices: Choice[] = [
    ...files.map(({ path, language }) => ({
      group: 'Files',
      name: path,
      icon: LANGUAGES[language].icon,
      pick: () => goTo('develop', path),
    })),
    ...apps.map(({ name }) => ({ group: 'Apps', name, icon: Activity, pick: () => goTo('operations', name) })),
    ...[...new Set(own.map(({ name }) => name))].map((name) => ({
      group: 'Functions',
      name,
      icon: SquareFunction,
      pick: () => goTo('functions', name),
    })),
    ...VIEWS.map((view) => {
      const { title, icon } = VIEW_ENTRIES[view];
      return { group: 'Views', name: title, icon, pick: () => goTo(view) };
    }),
    ...(mayDeploy ? CHANGES : []),
    { group: 'Commands', name: 'Switch theme', icon: SunMoon, pick: toggleTheme },
  ];
  const closing = choices.map((choice) => ({
    ...choice,
    pick() {
      onClose();
      choice.pick();
    },
  }));
  return (
    <Dialog title="Go to anything" onClose={onClose}>
      <div className="dialog-body">
        <Picker label="Search files, apps, functions and commands" choices={closing} />
      </div>
    </Dialog>
  );
}
