import type { Scalar } from '../../sdk/index.js';
import { reading, readingPath } from './reading.js';
import { bare, type FieldPath, type PipelineRecord, type RecordFailure, typeOf } from './record/index.js';

export function attributeOf(record: PipelineRecord, path: FieldPath, name: string): string | null {
  return path.get(record) === undefined ? null : (record.fieldAttribute(path, name) ?? null);
}

const recordValue = readingPath(
  {
    name: 'record:value',
    description: 'The value of a field, or null if there is none.',
    params: {},
    returns: 'any',
    example: ['/crew[0]/name', 'Ida'],
  },
  ([record], path) => path.get(record) ?? null,
);

const fields = [
  recordValue,
  readingPath(
    {
      name: 'record:valueOrDefault',
      description: 'The value of a field, or `fallback` if it is missing or null.',
      params: { fallback: 'any?' },
      returns: 'any',
      example: ['/cargo', 'none', 'none'],
    },
    ([record], path, fallback) => {
      const value = path.get(record) ?? null;
      return bare(value) === null ? fallback : value;
    },
  ),
  readingPath(
    {
      name: 'record:exists',
      description: 'Whether there is such a field, even a null one.',
      params: {},
      returns: 'bool',
      example: ['/cargo', true],
    },
    ([record], path) => path.get(record) !== undefined,
  ),
  readingPath(
    {
      name: 'record:type',
      description: "The name of a field's type, or null if there is no such field.",
      params: {},
      returns: 'string',
      example: ['/crew', 'LIST'],
    },
    ([record], path) => {
      const value = path.get(record);
      return value === undefined ? null : typeOf(value);
    },
  ),
  readingPath(
    {
      name: 'record:fieldAttribute',
      description: 'An attribute of a field, or null.',
      params: { name: 'string' },
      returns: 'string',
      example: ['/crew[0]/age', 'unit', 'years'],
    },
    ([record], path, name) => attributeOf(record, path, name),
  ),
  readingPath(
    {
      name: 'record:fieldAttributeOrDefault',
      description: 'An attribute of a field, or `fallback` if there is none.',
      params: { name: 'string', fallback: 'string' },
      returns: 'string',
      example: ['/cargo', 'unit', 'kg', 'kg'],
    },
    ([record], path, name, fallback) => attributeOf(record, path, name) ?? fallback,
  ),
];

function headerText(name: string, description: string, read: (record: PipelineRecord) => string | undefined): Scalar {
  return reading(
    { name: `record:${name}`, description, params: {}, returns: 'string' },
    ([record]) => read(record) ?? null,
  );
}

function eventText(name: string, attribute: string): Scalar {
  return headerText(name, `The header attribute \`${attribute}\`, or null.`, (record) =>
    record.attributes?.get(attribute),
  );
}

function errorText(name: string, what: string, read: (failure: RecordFailure) => string | undefined): Scalar {
  return headerText(name, `${what} Null unless it is an error record.`, ({ failure }) => failure && read(failure));
}

const header = [
  reading(
    {
      name: 'record:attribute',
      description: 'A header attribute, or null.',
      params: { name: 'string' },
      returns: 'string',
      example: ['topic', 'ships'],
    },
    ([record], name) => record.attributes?.get(name) ?? null,
  ),
  reading(
    {
      name: 'record:attributeOrDefault',
      description: 'A header attribute, or `fallback` if there is none.',
      params: { name: 'string', fallback: 'string' },
      returns: 'string',
      example: ['part', '0', '0'],
    },
    ([record], name, fallback) => record.attributes?.get(name) ?? fallback,
  ),
  headerText('id', 'The id that the origin gave the record.', ({ id }) => id),
  headerText('creator', 'The stage that made the record.', ({ creator }) => creator),
  headerText(
    'path',
    'The stages that the record has passed, joined with `:`.',
    ({ stagesPath, creator }) => stagesPath ?? creator,
  ),
  eventText('eventType', 'sdc.event.type'),
  eventText('eventVersion', 'sdc.event.version'),
  eventText('eventCreation', 'sdc.event.creation_timestamp'),
  errorText('errorCode', 'The code of the error.', ({ code }) => code),
  errorText('errorMessage', 'What went wrong.', ({ message }) => message),
  errorText('errorStage', 'The name of the stage that rejected the record.', ({ stage }) => stage),
  errorText('errorStageLabel', 'The label of that stage.', ({ stageLabel, stage }) => stageLabel ?? stage),
  errorText('errorStackTrace', 'Where the code threw, if that was kept.', ({ stackTrace }) => stackTrace),
  errorText('errorPipeline', 'The pipeline that rejected the record.', ({ pipeline }) => pipeline),
  ...(['CollectorId', 'JobId', 'JobName'] as const).map((name) =>
    headerText(`error${name}`, "Null: only StreamSets' own servers set it.", () => undefined),
  ),
  reading(
    {
      name: 'record:errorTime',
      description: 'When the record was rejected, in epoch milliseconds, or 0.',
      params: {},
      returns: 'long',
    },
    ([record]) => record.failure?.time ?? 0,
  ),
];

export const records = [...fields, ...header];
