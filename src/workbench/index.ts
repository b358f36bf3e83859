import type { Change, CopiedExample, Example, FunctionKind, PreviewStep } from './api.js';
import { ChangeFeed, functionsStamp, isImportedCode } from './changes.js';
import { ProjectFiles } from './files.js';
import { TEMPLATES } from './new/kinds/index.js';
import { Lane } from './worker/lane.js';
import type { ReplyOf, RequestOf, SqlHome, TaskName } from './worker/protocol.js';

/** In milliseconds. */
const EDITING_LIMIT = 20_000;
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
  private expected: 'editing' | 'running' | undefined;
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

  /** Someone is about to edit, and perhaps to run previews. From now on, workers are started ahead of their tasks. */
  warm(expected: 'editing' | 'running'): void {
    this.expected = expected;
    void this.warmInTurn();
  }

  /** Returns a remover. */
  onChange(listener: (change: Change) => void): () => void {
    return this.changes().listen(listener);
  }

  async examples(): Promise<Example[]> {
    return (await import('./examples.js')).listExamples();
  }

  async copyExample(name: string): Promise<CopiedExample> {
    const copied = (await import('./examples.js')).copyExample(this.files, name);
    const draft = this.files.read(copied.open);
    // A pipeline reads its own origin.
    const samples = draft.language === 'pipeline' ? [] : await this.ask('samples', draft);
    const inputs = samples.flatMap(({ isBest, ...sample }): PreviewStep[] =>
      isBest ? [{ kind: 'file', ...sample }] : [],
    );
    return { ...copied, steps: inputs.length > 0 ? [...inputs, { kind: 'flush' }] : [] };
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

  /** One after another, so that the editor's worker has the processor to itself. */
  private async warmInTurn(): Promise<void> {
    await this.editing.warm();
    if (this.expected === 'running') await this.running.warm();
    this.editing.keepSpare();
  }

  private changes(): ChangeFeed {
    if (this.feed) return this.feed;
    this.feed = new ChangeFeed(this.files);
    this.feed.listen(({ paths, functions }) => {
      if (paths.some(isImportedCode)) this.importedChanges++;
      if (functions && this.expected) void this.warmInTurn();
    });
    return this.feed;
  }
}
