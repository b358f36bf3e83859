import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { closeFile, isUnsaved, type OpenFile, useOpenFiles } from '../files/buffers';
import { baseName, LANGUAGES } from '../files/languages';
import { goTo, linkTo } from '../shell/location';
import { IconButton } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';

function scrollIntoSight(tab: HTMLElement | null): void {
  tab?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/** The open files, and beside them what can be done with the current one. */
export function FileTabs({ current, children }: { current: string; children?: ReactNode }) {
  const files = [...useOpenFiles().values()];
  const [doubted, setDoubted] = useState<OpenFile>();
  if (files.length === 0) return null;

  function close(file: OpenFile): void {
    const at = files.findIndex(({ path }) => path === file.path);
    setDoubted(undefined);
    if (file.path === current) goTo('develop', (files[at + 1] ?? files[at - 1])?.path);
    closeFile(file);
  }

  return (
    <div className="bar file-bar">
      <ul className="file-tabs" aria-label="Open files">
        {files.map((file) => {
          const { path, language } = file;
          const Icon = LANGUAGES[language].icon;
          return (
            <li key={path} className="row" ref={path === current ? scrollIntoSight : undefined}>
              <a className="row" href={linkTo('develop', path)} aria-current={path === current} title={path}>
                <Icon />
                {baseName(path)}
                {isUnsaved(file) && <span className="dot" role="img" aria-label="unsaved" />}
              </a>
              <IconButton
                icon={X}
                label={`Close ${path}`}
                onClick={() => (isUnsaved(file) ? setDoubted : close)(file)}
              />
            </li>
          );
        })}
      </ul>
      {children}
      {doubted && (
        <FormDialog
          danger
          title={`Close ${doubted.path} without saving?`}
          description="Its unsaved edits will be lost."
          action="Discard edits"
          onSubmit={() => close(doubted)}
          onClose={() => setDoubted(undefined)}
        />
      )}
    </div>
  );
}
