import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  type CancellationToken,
  createConnection,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { isInside, relativePath } from '../catalog/paths.js';
import { SETTINGS_FILE } from '../catalog/settings.js';
import { isSource } from '../catalog/sources.js';
import { messageOf } from '../sdk/index.js';
import type { Draft } from '../workbench/api.js';
import { Workbench } from '../workbench/index.js';
import { languageOfDraft } from '../workbench/languages.js';
import { completionItems, diagnosticOf, hoverOf } from './translate.js';

/** Serves diagnostics, completion and hover on standard input and output, until the editor ends the process. */
export function serveLanguages(version: string): Promise<never> {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const workbenches = new Map<string, Workbench>();
  /** By document: cancels the check of its older text. */
  const checks = new Map<string, AbortController>();
  let roots: string[] = [];
  let takesSnippets = false;

  function workbenchOf(folder: string): Workbench {
    const known = workbenches.get(folder);
    if (known) return known;
    const workbench = new Workbench(folder);
    workbench.onChange(({ functions }) => {
      if (functions) for (const document of documents.all()) void check(document);
    });
    workbench.warm('editing');
    workbenches.set(folder, workbench);
    return workbench;
  }

  /** Nothing for a file that is not Millrace's, such as an application's own TypeScript. */
  function open(document: TextDocument | undefined): { workbench: Workbench; draft: Draft } | undefined {
    if (!document?.uri.startsWith('file:')) return undefined;
    const file = fileURLToPath(document.uri);
    const folder = projectOf(file, roots);
    const draft = { path: relativePath(folder, file), text: document.getText() };
    const language = languageOfDraft(draft);
    const isOurs =
      language === 'function'
        ? isSource(draft.path)
        : (language !== 'text' && language !== 'data') || draft.path === SETTINGS_FILE;
    return isOurs ? { workbench: workbenchOf(realpathSync(folder)), draft } : undefined;
  }

  async function check(document: TextDocument): Promise<void> {
    const { uri, version } = document;
    const controller = new AbortController();
    checks.get(uri)?.abort();
    checks.set(uri, controller);
    const problems = await (async () => {
      const opened = open(document);
      return opened ? opened.workbench.ask('diagnostics', opened.draft, controller.signal) : [];
    })().catch((error) => [
      { severity: 'error', code: 'failed', message: messageOf(error), span: { start: 0, end: 0 } } as const,
    ]);
    if (controller.signal.aborted) return;
    await connection.sendDiagnostics({
      uri,
      version,
      diagnostics: problems.map((each) => diagnosticOf(each, document)),
    });
  }

  async function askAt<Task extends 'completions' | 'hover'>(
    task: Task,
    params: TextDocumentPositionParams,
    token: CancellationToken,
  ) {
    const document = documents.get(params.textDocument.uri);
    const opened = open(document);
    if (!document || !opened) return undefined;
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    // The document may change while the worker thinks.
    const asked = TextDocument.create(document.uri, document.languageId, document.version, opened.draft.text);
    const cursor = { ...opened.draft, offset: document.offsetAt(params.position) };
    const reply = await opened.workbench.ask(task, cursor, controller.signal).catch((error) => {
      if (!controller.signal.aborted) throw error;
    });
    return reply && { reply, document: asked };
  }

  connection.onInitialize(({ workspaceFolders, rootUri, capabilities }) => {
    const uris = workspaceFolders?.map(({ uri }) => uri) ?? [rootUri ?? ''];
    roots = uris.filter((uri) => uri.startsWith('file:')).map((uri) => fileURLToPath(uri));
    takesSnippets = capabilities.textDocument?.completion?.completionItem?.snippetSupport ?? false;
    return {
      serverInfo: { name: 'millrace', version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        completionProvider: { triggerCharacters: ['.', ':', '#', '/', '{'] },
        hoverProvider: true,
      },
    };
  });
  connection.onCompletion(async (params, token) => {
    const found = await askAt('completions', params, token);
    return found ? completionItems(found.reply, found.document, takesSnippets) : [];
  });
  connection.onHover(async (params, token) => {
    const found = await askAt('hover', params, token);
    return found ? hoverOf(found.reply, found.document) : null;
  });
  connection.onShutdown(() => {
    for (const controller of checks.values()) controller.abort();
    for (const workbench of workbenches.values()) workbench.close();
  });
  documents.onDidChangeContent(({ document }) => check(document));
  documents.onDidSave(({ document }) => check(document));
  documents.onDidClose(({ document: { uri } }) => {
    checks.get(uri)?.abort();
    checks.delete(uri);
    return connection.sendDiagnostics({ uri, diagnostics: [] });
  });
  documents.listen(connection);
  connection.listen();
  return new Promise(() => {});
}

/**
 * The nearest folder above a file that looks like a project, or else the editor's root. Loading a project runs its
 * code, so the search never climbs out of the folder that the user opened.
 */
function projectOf(file: string, roots: readonly string[]): string {
  const root =
    roots.filter((each) => isInside(each, file)).sort((a, b) => b.length - a.length)[0] ?? path.dirname(file);
  for (
    let folder = path.dirname(file);
    isInside(root, folder) && folder !== path.dirname(folder);
    folder = path.dirname(folder)
  ) {
    if ([SETTINGS_FILE, 'functions', 'plugins'].some((name) => existsSync(path.join(folder, name)))) return folder;
  }
  return root;
}
