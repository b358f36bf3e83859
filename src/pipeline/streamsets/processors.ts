// StreamSets' processors as stages. Each function gives `{ kind: settings }`, and leaves out what is the default here.
import { type Config, oneOrList, pairs, type Settings, short } from './config.js';

const CONTINUE_OR_ERROR = { CONTINUE: undefined, TO_ERROR: 'error' };
const ERROR_OR_CONTINUE = { TO_ERROR: undefined, CONTINUE: 'continue' };
const ON_MISSING = 'onStagePreConditionFailure';

const sameWords = (words: string): Record<string, string> =>
  Object.fromEntries(words.split(' ').map((word) => [word, word.toLowerCase()]));

const TYPES = sameWords(
  'STRING BOOLEAN CHAR BYTE SHORT INTEGER LONG FLOAT DOUBLE DECIMAL DATE TIME DATETIME BYTE_ARRAY',
);
const HASHES = { ...sameWords('MD5 SHA1 SHA256 SHA512 MURMUR3_128'), SHA2: 'sha256' };
const DATE_FORMATS = {
  YYYY_MM_DD: 'yyyy-MM-dd',
  DD_MM_YYYY: 'dd-MMM-yyyy',
  YYYY_MM_DD_HH_MM_SS: 'yyyy-MM-dd HH:mm:ss',
  YYYY_MM_DD_HH_MM_SS_SSS: 'yyyy-MM-dd HH:mm:ss.SSS',
  YYYY_MM_DD_HH_MM_SS_SSS_Z: 'yyyy-MM-dd HH:mm:ss.SSS Z',
  YYYY_MM_DD_T_HH_MM_Z: "yyyy-MM-dd'T'HH:mm'Z'",
  YYYY_MM_DD_T_HH_MM_SS_SSS_Z: "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'",
  OTHER: undefined,
};
const ROUNDINGS = {
  ROUND_UNNECESSARY: undefined,
  ...Object.fromEntries(
    Object.entries(sameWords('UP DOWN CEILING FLOOR HALF_UP HALF_DOWN HALF_EVEN')).map(([key, word]) => [
      `ROUND_${key}`,
      word,
    ]),
  ),
};

function expression(config: Config): Settings {
  const assigned = (entry: Config, key: string, value: string) => [entry.text(key), entry.text(value) ?? ''] as const;
  const fields = config.list('expressionProcessorConfigs').map((entry) => assigned(entry, 'fieldToSet', 'expression'));
  const header = config
    .list('headerAttributeConfigs')
    .map((entry) => assigned(entry, 'attributeToSet', 'headerAttributeExpression'));
  const ofFields = config.list('fieldAttributeConfigs').map((entry) => {
    const [path, attribute] = [
      entry.text('fieldToSet'),
      pairs([assigned(entry, 'attributeToSet', 'fieldAttributeExpression')]),
    ];
    return [attribute ? path : undefined, attribute] as const;
  });
  return {
    set: short({ fields: pairs(fields), attributes: pairs(header), fieldAttributes: pairs(ofFields) }, 'fields'),
  };
}

function remover(config: Config): Settings {
  const fields = config.texts('fields');
  const constant = config.text('constant') ?? '';
  const only = config.choose<Settings | undefined>('filterOperation', {
    REMOVE: {},
    KEEP: undefined,
    REMOVE_NULL: { ifNull: true },
    REMOVE_EMPTY: { ifEquals: '' },
    REMOVE_NULL_EMPTY: { ifNull: true, ifEquals: '' },
    REMOVE_CONSTANT: { ifEquals: constant },
  });
  return only ? { remove: short({ fields, ...only }, 'fields') } : { keep: fields };
}

function renamer(config: Config): Settings {
  const fields = config
    .list('renameMapping')
    .map((entry) => [entry.text('fromFieldExpression'), entry.text('toFieldExpression')] as const);
  const handler = config.within('errorHandler.');
  const settings = {
    fields: pairs(fields) ?? {},
    ifMissing: handler.choose('nonExistingFromFieldHandling', ERROR_OR_CONTINUE),
    ifExists: handler.choose('existingToFieldHandling', {
      ...ERROR_OR_CONTINUE,
      REPLACE: 'replace',
      APPEND_NUMBERS: 'number',
    }),
    ifAmbiguous: handler.choose('multipleFromFieldsMatching', ERROR_OR_CONTINUE),
  };
  return { rename: short(settings, 'fields') };
}

function conversion(entry: Config): Settings {
  const [fields, ofType] = [entry.texts('fields'), entry.text('sourceType')];
  const to = entry.choose('targetType', TYPES);
  const other = entry.text('otherDateFormat');
  const format = entry.choose('dateFormat', DATE_FORMATS) ?? other;
  const locale = entry.text('dataLocale')?.split(',').filter(Boolean).join('-');
  const isDate = /date|time/.test(to);
  const [scale, rounding] = [entry.unless('scale', -1), entry.choose('decimalScaleRoundingStrategy', ROUNDINGS)];
  const encoding = entry.unless('encoding', 'UTF-8');
  if (isDate && !/^en\b/.test(locale ?? 'en') && /MMM|E|a/.test(format ?? ''))
    entry.findings.lack(`dates are read only in English, not in ${locale}`, 'dataLocale');
  entry.ignore(to === 'string' ? /ZonedDateTimeFormat/i : /ZonedDateTimeFormat|^treatInputFieldAsDate$/i);
  return {
    ...(ofType ? { ofType } : { fields: oneOrList(fields) }),
    to,
    format: isDate || to === 'string' ? format : undefined,
    locale: isDate || locale === 'en-US' ? undefined : locale,
    ...(to === 'decimal' && { scale, rounding }),
    encoding,
  };
}

function converter(config: Config): Settings {
  const used = config.choose('convertBy', {
    BY_FIELD: 'fieldTypeConverterConfigs',
    BY_TYPE: 'wholeTypeConverterConfigs',
  });
  const convert = config.list(used).map(conversion);
  config.ignore(/ConverterConfigs$/);
  return { convert };
}

function replacer(config: Config): Settings {
  const fields = config.list('conf.rules').map((rule) => {
    const replacement = rule.text('replacement') ?? '';
    return [rule.text('fields'), rule.take('setToNull') ? null : replacement] as const;
  });
  const ifMissing = config.choose(`conf.${ON_MISSING}`, CONTINUE_OR_ERROR);
  return { replace: short({ fields: pairs(fields) ?? {}, ifMissing }, 'fields') };
}

function mapper(all: Config): Settings {
  const config = all.within('fieldMapperConfig.');
  const part = config.choose('operateOn', { FIELD_VALUES: 'values', FIELD_NAMES: 'names', FIELD_PATHS: 'paths' });
  const ofPaths = {
    aggregate: config.text('aggregationExpression'),
    append: config.unless('appendListValues', false),
    changeStructure: config.unless('structureChangeAllowed', true),
  };
  const [mapping, when] = [config.text('mappingExpression'), config.text('conditionalExpression')];
  const keepOriginals = config.unless('maintainOriginalPaths', false);
  return { map: { [part]: mapping, when, keepOriginals, ...(part === 'paths' && ofPaths) } };
}

function masking(entry: Config): Settings {
  const show = entry.text('groupsToShow')?.split(',').map(Number);
  const how = entry.choose<Settings>('maskType', {
    VARIABLE_LENGTH: {},
    FIXED_LENGTH: { length: 10 },
    CUSTOM: { pattern: entry.text('mask') ?? '' },
    REGEX: { regex: entry.text('regex') ?? '', show, showUnmatched: true },
  });
  return { fields: oneOrList(entry.texts('fields')), ...how };
}

function hasher(all: Config): Settings {
  const config = all.within('hasherConfig.');
  const separatorOf = (owner: Config): string | undefined => {
    const character = owner.text('separatorCharacter') ?? '\0';
    return owner.take('useSeparator') ? character : undefined;
  };
  const shared = { separator: separatorOf(config), ifMissing: config.choose(ON_MISSING, ERROR_OR_CONTINUE) };
  const hashing = (entry: Config): Settings => ({
    with: entry.choose('hashType', HASHES),
    into: entry.text('targetField'),
    attribute: entry.text('headerAttribute'),
    ...shared,
  });
  const hash = [...config.list('inPlaceFieldHasherConfigs'), ...config.list('targetFieldHasherConfigs')]
    .map((entry): Settings & { fields: string[] } => ({ fields: entry.texts('sourceFieldsToHash'), ...hashing(entry) }))
    .filter(({ fields }) => fields.length > 0);
  if (hash.some(({ fields, into, attribute }) => (into || attribute) && fields.length > 1))
    all.findings.note(
      'several fields are hashed in the order in which they are listed; compare a hash with an old one',
    );
  const whole = config.within('recordHasherConfig.');
  if (whole.take('hashEntireRecord')) return { hash: [...hash, { ...hashing(whole), separator: separatorOf(whole) }] };
  whole.ignore(/./);
  return { hash };
}

function flattener(all: Config): Settings {
  const config = all.within('config.');
  const separator = config.unless('nameSeparator', '.');
  const isWhole = config.choose('flattenType', { ENTIRE_RECORD: true, SPECIFIC_FIELDS: false });
  const fields = isWhole ? '/' : config.texts('fields');
  const target = !isWhole &&
    config.take('flattenInPlace') === false && {
      into: config.text('flattenTargetField'),
      keepOriginals: config.take('removeOriginalField') === false || undefined,
      ifExists: config.choose('collisionFieldAction', {
        TO_ERROR: undefined,
        OVERRIDE: 'replace',
        DISCARD: 'continue',
      }),
    };
  config.ignore(/^(fields|flattenInPlace|flattenTargetField|removeOriginalField|collisionFieldAction)$/);
  return { flatten: short({ fields, separator, ...target }, 'fields') };
}

function splitter(config: Config): Settings {
  const rest = config.text('remainingSplitsPath');
  return {
    split: {
      field: config.text('fieldPath'),
      separator: config.text('separator') ?? ' ',
      into: config.texts('fieldPathsForSplits'),
      rest: config.choose('tooManySplitsAction', { TO_LAST_FIELD: undefined, TO_LIST: rest }),
      keepOriginal: config.choose('originalFieldAction', { REMOVE: undefined, KEEP: true }),
      ifTooFew: config.choose(ON_MISSING, ERROR_OR_CONTINUE),
    },
  };
}

function pivoter(config: Config): Settings {
  const namePath = config.text('originalFieldNamePath');
  return {
    pivot: {
      field: config.text('listPath'),
      into: config.text('newPath'),
      nameInto: config.take('saveOriginalFieldName') ? namePath : undefined,
      copyFields: config.unless('copyFields', true),
      ifMissing: config.choose(ON_MISSING, ERROR_OR_CONTINUE),
      ifEmpty: 'drop',
    },
  };
}

function orderer(all: Config): Settings {
  const config = all.within('config.');
  const fallback = { default: config.text('defaultValue') ?? null, defaultType: config.choose('dataType', TYPES) };
  const discard = config.texts('discardFields');
  const settings = {
    fields: config.texts('fields'),
    as: config.choose('outputType', { LIST_MAP: undefined, LIST: 'list' }),
    ...config.choose<Settings>('missingFieldAction', { TO_ERROR: {}, USE_DEFAULT: fallback }),
    ifExtra: config.choose('extraFieldAction', { TO_ERROR: undefined, DISCARD: 'discard' }),
    discard: discard.length > 0 ? discard : undefined,
  };
  return { order: short(settings, 'fields') };
}

function deduplicator(config: Config): Settings {
  const fields = config.texts('fieldsToCompare');
  return {
    deduplicate: {
      fields: config.choose('compareFields', { ALL_FIELDS: undefined, SPECIFIED_FIELDS: fields }),
      records: config.unless('recordCountWindow', 1_000_000),
      seconds: config.unless('timeWindowSecs', 0),
    },
  };
}

/** By the end of `stageName`. The Stream Selector is with the lanes, in graph.ts. */
export const PROCESSORS: Readonly<Record<string, (config: Config) => Settings>> = {
  ExpressionDProcessor: expression,
  FieldFilterDProcessor: remover,
  FieldRenamerDProcessor: renamer,
  FieldTypeConverterDProcessor: converter,
  FieldReplacerDProcessor: replacer,
  FieldMapperDProcessor: mapper,
  FieldMaskDProcessor: (config) => ({ mask: config.list('fieldMaskConfigs').map(masking) }),
  FieldHasherDProcessor: hasher,
  FieldFlattenerDProcessor: flattener,
  SplitterDProcessor: splitter,
  ListPivotDProcessor: pivoter,
  FieldOrderDProcessor: orderer,
  DeDupDProcessor: deduplicator,
  JsonParserDProcessor: (config) => ({
    parseJson: {
      field: config.text('fieldPathToParse'),
      into: config.text('parsedFieldPath'),
      removeControlCharacters: config.unless('removeCtrlChars', false),
    },
  }),
};
