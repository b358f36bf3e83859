import type { Language } from './common.js';
import type { PreviewStep } from './preview.js';

export interface FileEntry {
  /** With `/` between its parts. */
  readonly path: string;
  readonly language: Language;
  readonly bytes: number;
}

export interface ProjectListing {
  /** The folder's own name. */
  readonly name: string;
  readonly files: readonly FileEntry[];
  /** True if there are more files than are listed. */
  readonly truncated: boolean;
}

export interface FileContents {
  readonly path: string;
  readonly language: Language;
  readonly text: string;
  /** Names these contents. A save must give it back. */
  readonly version: string;
}

export interface SaveRequest {
  readonly path: string;
  readonly text: string;
  /** As it was read, or null to create the file. If the disk no longer agrees, the reply is 409 and nothing is written. */
  readonly version: string | null;
}

export interface Change {
  /** Files that were made, changed or removed. Empty in the first event, which says that the feed is live. */
  readonly paths: readonly string[];
  /** True if the catalog may differ now. */
  readonly functions: boolean;
}

export interface Example {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  /** Of its apps, pipelines and queries. */
  readonly languages: readonly Language[];
}

export interface CopiedExample {
  /** A preview of the file to open, on the example's own data. */
  readonly steps: readonly PreviewStep[];
  readonly files: readonly string[];
  /** The file to show first. */
  readonly open: string;
}
