import './develop.css';
import { useQuery } from '@tanstack/react-query';
import { FilePlus, House } from 'lucide-react';
import { useNeed } from '../api/access';
import { filesQuery } from '../api/queries';
import { openFile } from '../files/buffers';
import { FileTree } from '../files/FileTree';
import { openDialog } from '../shell/dialogs';
import { goTo, linkTo } from '../shell/location';
import { IconButton } from '../ui/Button';
import { Loaded } from '../ui/states';
import { FileTabs } from './FileTabs';
import { Welcome } from './Welcome';

const loadFilePage = () => import('./FilePage');
// When Studio opens on a file, its editor loads while the rest is first drawn.
if (location.hash.startsWith(`${linkTo('develop')}?`)) loadFilePage();

export function DevelopView({ subject: path }: { subject: string }) {
  const project = useQuery(filesQuery);
  const need = useNeed('deploy');
  // Suspense would keep its fallback for 300 ms, however soon the code came.
  const code = useQuery({
    queryKey: ['editor'],
    queryFn: loadFilePage,
    enabled: path !== '',
    staleTime: Infinity,
    gcTime: Infinity,
  });
  // The file is read while the editor's code loads.
  const opening = useQuery({
    queryKey: ['open', path],
    queryFn: () => openFile(path).then(() => true),
    enabled: path !== '',
    gcTime: 0,
  });
  return (
    <div className="panes">
      <nav className="sidebar" aria-label="Files" onPointerEnter={loadFilePage}>
        <div className="bar">
          <strong className="clip">{project.data?.name}</strong>
          <IconButton className="push" icon={House} label="Start page and examples" onClick={() => goTo('develop')} />
          <IconButton icon={FilePlus} label="New file" onClick={() => openDialog('new-file')} {...need} />
        </div>
        <div className="scroll">
          <Loaded query={project}>
            {({ files, truncated }) => (
              <>
                <FileTree files={files} current={path} />
                {files.length === 0 && <p className="muted aside">No files yet.</p>}
                {truncated && <p className="muted aside">There are more files than can be listed.</p>}
              </>
            )}
          </Loaded>
        </div>
      </nav>
      <div className="pane">
        {path ? (
          <Loaded query={code}>{({ FilePage }) => <FilePage key={path} path={path} error={opening.error} />}</Loaded>
        ) : (
          <>
            <FileTabs current="" />
            <Welcome />
          </>
        )}
      </div>
    </div>
  );
}
