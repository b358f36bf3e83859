import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import type { FileEntry } from '../api/types';
import { linkTo } from '../shell/location';
import { baseName, LANGUAGES } from './languages';

/** In a project with more files than this, folders start closed. */
const FEW_FILES = 40;

interface TreeProps {
  readonly files: readonly FileEntry[];
  readonly current: string;
  /** The folder that holds all of `files`, with its last slash. */
  readonly prefix?: string;
  readonly startsOpen?: boolean;
}

export function FileTree({ files, current, prefix = '', startsOpen = files.length <= FEW_FILES }: TreeProps) {
  const folderOf = (path: string) => path.slice(0, path.indexOf('/', prefix.length) + 1);
  const folders = [...new Set(files.map(({ path }) => folderOf(path)))].filter(Boolean).sort();
  return (
    <ul className="tree">
      {folders.map((folder) => (
        <Folder
          key={folder}
          files={files.filter(({ path }) => path.startsWith(folder))}
          prefix={folder}
          {...{ current, startsOpen }}
        />
      ))}
      {files
        .filter(({ path }) => !folderOf(path))
        .map(({ path, language }) => {
          const Icon = LANGUAGES[language].icon;
          return (
            <li key={path}>
              <a className="item" href={linkTo('develop', path)} aria-current={path === current} title={path}>
                <Icon />
                <span className="clip">{baseName(path)}</span>
              </a>
            </li>
          );
        })}
    </ul>
  );
}

function Folder(props: Required<TreeProps>) {
  const [chosen, setChosen] = useState<boolean>();
  const isOpen = chosen ?? (props.startsOpen || props.current.startsWith(props.prefix));
  return (
    <li>
      <button type="button" className="item folder" aria-expanded={isOpen} onClick={() => setChosen(!isOpen)}>
        <ChevronRight />
        <span className="clip">{baseName(props.prefix.slice(0, -1))}</span>
      </button>
      {isOpen && <FileTree {...props} />}
    </li>
  );
}
