import type { Change, CopiedExample, Example, FunctionKind } from './api.js';
import { ChangeFeed, functionsStamp, isImportedCode } from './changes.js';
import { ProjectFiles } from './files.js';
import { TEMPLATES } from './new/kinds/index.js';
import { Lane } from './worker/lane.js';
import type { ReplyOf, RequestOf, SqlHome, TaskName } from './worker/protocol.js';

/** In milliseconds. */
const EDITING_LIMIT = 20_000;
/** After a change, the editor's worker starts this much sooner, so that it has the processor to itself. */
const HEAD_START = 1000;
/** These have a process of their own, so that the editor stays quick while they run. */
const RUNNING_LIMITS: Partial<Record<TaskName, number>> = {
  samples: 30_000,
  preview: 30_000,
  try: 20_000,
  test: 120_000,
  pack: 60_000,
};

/** All that an editor needs of one project. The project's code never runs in the caller's process. */
export class Workbench {
  readonly files: ProjectFiles;
  private readonly editing: Lane;
  private readonly running: Lane;
  private feed: ChangeFeed | undefined;
  private warming: NodeJS.Timeout | undefined;
  private importedChanges = 0;

  /** It starts nothing until it is used. `hidden` has the files and folders that no client may see. */
  constructor(folder: string, hidden: readonly string[] = [], sqlHome?: SqlHome) {
    this.files = new ProjectFiles(folder, hidden);
    this.editing = new Lane(this.files, sqlHome, () => this.stamp());
    this.running = new Lane(this.files, sqlHome, () => this.stamp());
  }

  /** Differs once the project's functions do. */
  stamp(): string {
    this.changes();
    return `${this.importedChanges} ${functionsStamp(this.files.folder)}`;
  }

  /** Rejects with a `WorkbenchError`. */
  ask<Name extends TaskName>(task: Name, request: RequestOf<Name>, signal?: AbortSignal): Promise<ReplyOf<Name>> {
    const limit = RUNNING_LIMITS[task];
    const lane = limit === undefined ? this.editing : this.running;
    return lane.run({ task, request }, limit ?? EDITING_LIMIT, signal) as Promise<ReplyOf<Name>>;
  }

  /** Starts the workers ahead of their first tasks. */
  warm(): void {
    this.editing.warm();
    this.running.warm();
  }

  /** Returns a remover. */
  onChange(listener: (change: Change) => void): () => void {
    return this.changes().listen(listener);
  }

  async examples(): Promise<Example[]> {
    return (await import('./examples.js')).listExamples();
  }

  async copyExample(name: string): Promise<CopiedExample> {
    return (await import('./examples.js')).copyExample(this.files, name);
  }

  functionKinds(): FunctionKind[] {
    return Object.entries(TEMPLATES).map(([kind, { summary, signature }]) => ({
      kind,
      summary,
      signature: signature?.usual,
    }));
  }

  close(): void {
    this.feed?.close();
    this.editing.close();
    this.running.close();
  }

  private changes(): ChangeFeed {
    if (this.feed) return this.feed;
    this.feed = new ChangeFeed(this.files);
    this.feed.listen(({ paths, functions }) => {
      if (paths.some(isImportedCode)) this.importedChanges++;
      if (!functions) return;
      if (this.editing.isInUse) this.editing.warm();
      clearTimeout(this.warming);
      if (this.running.isInUse) this.warming = setTimeout(() => this.running.warm(), HEAD_START).unref();
    });
    return this.feed;
  }
}
