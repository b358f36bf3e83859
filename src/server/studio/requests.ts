// The shapes of what Studio sends. workbench/api.ts says what each part means.
import { z } from '../../vendor/zod.js';

const text = z.string();
const variables = z.record(text, text).optional();
const json = z.json();

export const path = z.object({ path: text });
export const named = z.object({ name: text });
export const save = path.extend({ text, version: text.nullable() });
export const draft = path.extend({ text, variables });
export const diagram = draft.extend({ isPreviewed: z.boolean().optional() });
export const cursor = draft.extend({ offset: z.int().min(0) });

export const edit = draft.extend({
  edit: z.discriminatedUnion('kind', [
    z.object({
      kind: z.literal('add'),
      key: text,
      settings: json.optional(),
      name: text.optional(),
      after: text.optional(),
      lane: text.optional(),
    }),
    z.object({ kind: z.enum(['connect', 'disconnect']), from: text, lane: text.optional(), to: text }),
    z.object({
      kind: z.literal('configure'),
      stage: text,
      settings: json.optional(),
      common: z.record(text, json).optional(),
    }),
    z.object({ kind: z.literal('rename'), stage: text, name: text }),
    z.object({ kind: z.literal('remove'), stage: text }),
  ]),
});

export const aggregation = draft.extend({
  from: text,
  aggregate: text,
  inputs: z.array(text),
  output: text.min(1),
  parameter: text.optional(),
  window: text.optional(),
  groupBy: z.array(text).optional(),
  into: text.optional(),
});

const input = z.object({ stream: text.optional(), time: text.optional() });

export const preview = draft.extend({
  steps: z
    .array(
      z.discriminatedUnion('kind', [
        input.extend({ kind: z.literal('file'), path: text }),
        input.extend({ kind: z.literal('events'), text }),
        z.object({ kind: z.literal('advance'), milliseconds: z.int().min(0).max(1e12) }),
        z.object({ kind: z.literal('flush') }),
      ]),
    )
    .max(1000),
  limit: z.int().min(1).max(10_000).optional(),
});

export const attempt = named.extend({
  signature: text.optional(),
  rows: z.array(z.array(text)),
  parameter: text.optional(),
});
export const newFunction = named.extend({ kind: text, signature: text.optional(), description: text.optional() });
export const test = z.object({ words: z.array(text).optional() });
export const deploy = z.object({
  path: text.optional(),
  name: text.optional(),
  variables,
  discardState: z.boolean().optional(),
});
