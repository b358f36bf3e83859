import type { AggregationRequest, Edited, PipelineEdit, StageKinds } from './canvas.js';
import type { Cursor, Draft } from './common.js';
import type { Diagram, DiagramRequest } from './diagrams.js';
import type { Completions, Hover, Problem } from './editing.js';
import type { Change, CopiedExample, Example, FileContents, ProjectListing, SaveRequest } from './files.js';
import type {
  DeployReply,
  DeployRequest,
  FunctionCatalog,
  FunctionKind,
  NewFunctionReply,
  NewFunctionRequest,
  TestReport,
  TryReply,
  TryRequest,
} from './functions.js';
import type { Preview, PreviewRequest, Sample } from './preview.js';

/**
 * A GET's request is its query string, and any other is a JSON body. Failures are the server's usual error replies.
 * GETs of files and examples need the scope `read`. All else writes files or may run the project's code, and needs `deploy`.
 */
export interface StudioRoutes {
  'GET /api/studio/files': { reply: ProjectListing };
  'GET /api/studio/file': { request: { path: string }; reply: FileContents };
  'PUT /api/studio/file': { request: SaveRequest; reply: FileContents };
  /** Server-sent events, each with one `Change` as its data. */
  'GET /api/studio/changes': { reply: Change };
  'GET /api/studio/examples': { reply: readonly Example[] };
  'POST /api/studio/examples': { request: { name: string }; reply: CopiedExample };

  'POST /api/studio/diagnostics': { request: Draft; reply: readonly Problem[] };
  'POST /api/studio/completions': { request: Cursor; reply: Completions };
  'POST /api/studio/hover': { request: Cursor; reply: Hover | null };

  'POST /api/studio/diagram': { request: DiagramRequest; reply: Diagram };
  /** The diagram of the version of an app that is deployed now. It needs only the scope `read`. */
  'GET /api/studio/deployed': { request: { name: string }; reply: Diagram };
  'GET /api/studio/stages': { reply: StageKinds };
  'POST /api/studio/edit': { request: Draft & { edit: PipelineEdit }; reply: Edited };
  'POST /api/studio/aggregation': { request: AggregationRequest; reply: Edited };

  'POST /api/studio/samples': { request: Draft; reply: readonly Sample[] };
  'POST /api/studio/preview': { request: PreviewRequest; reply: Preview };

  'GET /api/studio/functions': { reply: FunctionCatalog };
  'POST /api/studio/try': { request: TryRequest; reply: TryReply };
  'GET /api/studio/kinds': { reply: readonly FunctionKind[] };
  'POST /api/studio/new': { request: NewFunctionRequest; reply: NewFunctionReply };
  /** Given words, it keeps to the tests with one in their name or file. */
  'POST /api/studio/test': { request: { words?: readonly string[] }; reply: readonly TestReport[] };
  'POST /api/studio/deploy': { request: DeployRequest; reply: DeployReply };
}
