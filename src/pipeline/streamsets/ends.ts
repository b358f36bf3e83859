// StreamSets' origins and destinations, with their data formats.
import type { Config, Settings } from './config.js';

type Format = (config: Config) => { readonly format: string; readonly options?: Settings };

/** An export holds the settings of every format. These start the names of each one's own. */
const OWN_SETTINGS: Readonly<Record<string, RegExp>> = {
  DELIMITED: /^(csv|parseNull|nullConstant)/,
  JSON: /^json/,
  TEXT: /^(text|useCustomDelimiter)/,
  XML: /^(xml|xPath|includeFieldXpath|outputFieldAttributes|preserveRoot)/,
  LOG: /^(log(?!4j)|retainOriginalLine|onParseError)/,
};

function delimiterOf(config: Config): string {
  const custom = config.text('csvCustomDelimiter') ?? '|';
  const isCustom = config.choose<boolean | string>('csvFileFormat', {
    CSV: ',',
    RFC4180: ',',
    EXCEL: ',',
    TDF: 'tab',
    CUSTOM: true,
  });
  if (isCustom !== true) {
    config.ignore(/^csv(Custom|EnableComments|CommentMarker|IgnoreEmptyLines|QuoteMode)/);
    return String(isCustom);
  }
  config.expect('csvCustomQuote', '"');
  config.expect('csvQuoteMode', 'MINIMAL');
  if ((config.text('csvCustomEscape') ?? '"') !== '"')
    config.findings.note('the escape character of delimited text is not used: a quote in a cell is written twice');
  config.ignore(/^csv(CommentMarker|IgnoreEmptyLines)/);
  return custom;
}

const READERS: Readonly<Record<string, Format>> = {
  JSON(config) {
    config.expect('jsonContent', 'MULTIPLE_OBJECTS', 'ARRAY_OBJECTS');
    return { format: 'json' };
  },
  DELIMITED(config) {
    const constant = (config.text('nullConstant') ?? '\\N').replace('\\\\', '\\');
    config.expect('csvRecordType', 'LIST_MAP');
    config.ignore(/^csvExtraColumnPrefix$/);
    const header = config.choose('csvHeader', { NO_HEADER: false, WITH_HEADER: undefined });
    const word = config.take('parseNull') ? constant : undefined;
    return {
      format: 'csv',
      options: { delimiter: delimiterOf(config), header, trim: false, 'empty-is-null': false, null: word },
    };
  },
  TEXT: () => ({ format: 'lines' }),
  XML(config) {
    const record = config.text('xmlRecordElement') ?? '/*';
    if (/[[@]|\/\//.test(record))
      config.findings.lack(`the XPath ${record} is not supported, only a path of names`, 'xmlRecordElement');
    return {
      format: 'xml',
      options: { record, layout: 'streamsets', 'keep-name': config.unless('preserveRootElement', false) },
    };
  },
  LOG(config) {
    const layout = config.choose('logMode', { COMMON_LOG_FORMAT: 'common', COMBINED_LOG_FORMAT: 'combined' });
    config.expect('onParseError', 'ERROR');
    return { format: 'weblog', options: { layout, 'original-line': config.unless('retainOriginalLine', false) } };
  },
};

const WRITERS: Readonly<Record<string, Format>> = {
  JSON: (config) => ({ format: config.choose('jsonMode', { MULTIPLE_OBJECTS: 'jsonl', ARRAY_OBJECTS: 'json' }) }),
  DELIMITED(config) {
    if (config.take('csvReplaceNewLines')) config.findings.note('line breaks in cells are quoted, not replaced');
    config.ignore(/^csvReplaceNewLinesString$/);
    const header = config.choose('csvHeader', { NO_HEADER: false, IGNORE_HEADER: false, WITH_HEADER: undefined });
    return { format: 'csv', options: { delimiter: delimiterOf(config), header } };
  },
  TEXT(config) {
    const path = config.text('textFieldPath') ?? '/text';
    if (!/^\/[^/[]+$/.test(path))
      config.findings.lack(`text is written only from a top-level field, not ${path}`, 'textFieldPath');
    config.expect('textRecordSeparator', '\\n', '\n');
    config.expect('textFieldMissingAction', 'ERROR');
    return { format: 'lines', options: { field: path.slice(1) } };
  },
};

/** The setting that is left once those of other formats are gone. -1 is no limit. */
function maxLengthOf(config: Config): number | undefined {
  const names = ['csvMaxObjectLen', 'jsonMaxObjectLen', 'textMaxLineLen', 'xmlMaxObjectLen', 'logMaxObjectLen'];
  return names.map((name) => Number(config.take(name))).find((most) => most > 0);
}

function formatOf(owner: Config, prefix: string, formats: Readonly<Record<string, Format>>): Settings {
  const name = owner.text('dataFormat') ?? 'JSON';
  const config = owner.within(prefix);
  const own = Object.hasOwn(formats, name) ? OWN_SETTINGS[name] : undefined;
  if (!own) {
    const spelt = name.charAt(0) + name.slice(1).toLowerCase().replace('_', ' ');
    owner.findings.lack(`the data format ${spelt} (${name}) is not supported`, 'dataFormat');
    config.ignore(/./);
    return {};
  }
  const isRead = formats === READERS;
  const encoding = isRead ? config.unless('charset', 'UTF-8') : config.expect('charset', 'UTF-8');
  config.expect('compression', 'NONE', 'COMPRESSED_FILE');
  config.expect('removeCtrlChars');
  config.ignore(new RegExp(`^(?!${own.source})`));
  const settings = formats[name]?.(config);
  const most = maxLengthOf(config);
  const limited = isRead && most !== undefined && { options: { ...settings?.options, 'max-length': most } };
  return { ...settings, ...limited, encoding };
}

function rawData(config: Config, service: Config): Settings {
  config.ignore(/^(stopAfterFirstBatch|eventData)$/);
  service.ignore(/^displayFormats$/);
  const owner = service.isEmpty ? config : service;
  return {
    data: { ...formatOf(owner, 'dataFormatConfig.', READERS), encoding: undefined, text: config.text('rawData') ?? '' },
  };
}

function directory(all: Config): Settings {
  const config = all.within('conf.');
  const after = config.unless('postProcessing', 'NONE');
  if (after) config.findings.note(`files stay where they are after they are read (postProcessing is ${after})`);
  config.ignore(
    /^(overrunLimit|batchSize|poolingTimeoutSecs|maxSpoolFiles|errorArchiveDir|archiveDir|retentionTimeMins|allowLateDirectory|numberOfThreads|spoolingPeriod)$/,
  );
  return {
    read: {
      path: config.text('spoolDir'),
      [config.choose('pathMatcherMode', { GLOB: 'pattern', REGEX: 'regex' })]: config.text('filePattern'),
      subfolders: config.unless('processSubdirectories', false),
      order: config.choose('useLastModified', { LEXICOGRAPHICAL: undefined, TIMESTAMP: 'time' }),
      ...formatOf(config, 'dataFormatConfig.', READERS),
    },
  };
}

function localFiles(all: Config): Settings {
  const config = all.within('configs.');
  const { note } = config.findings;
  const time = config.unless('timeDriver', '${time:now()}');
  if (time) note('a late record is written like any other');
  for (const limit of ['maxRecordsPerFile', 'maxFileSize'])
    if (config.take(limit)) note(`${limit} is not kept: a folder gets one file`);
  config.expect('fileType', 'TEXT');
  config.ignore(
    /^(idleTimeout|otherCompression|keyEl|lateRecords.*|rollHeaderName|hdfsPermissionCheck|skipOldTempFileRecovery|seqFileCompressionType)$/,
  );
  const format = formatOf(config, 'dataGeneratorFormatConfig.', WRITERS);
  const suffix = config.text('fileNameSuffix');
  const inHeader = config.take('dirPathTemplateInHeader');
  const template = config.text('dirPathTemplate');
  if (inHeader)
    config.findings.lack(
      'a folder named by the header attribute targetDirectory is not supported',
      'dirPathTemplateInHeader',
    );
  const settings = {
    folder: template,
    prefix: config.text('uniquePrefix'),
    extension: config.choose('compression', { NONE: suffix, GZIP: `${suffix ?? format.format}.gz` }),
    time,
    zone: config.text('timeZoneID'),
    ...format,
    dates: 'epoch',
  };
  if (!/\b(YYYY|YY|MM|DD|hh|mm|ss)\(/.test(template ?? '')) settings.zone = undefined;
  return { write: settings };
}

/** By the end of `stageName`. `service` holds the format of a stage that keeps it apart. */
export const ENDS: Readonly<Record<string, (config: Config, service: Config) => Settings>> = {
  RawDataDSource: rawData,
  SpoolDirDSource: directory,
  LocalFileSystemDTarget: localFiles,
  NullDTarget: () => ({ trash: true }),
  ToErrorDTarget: () => ({ preconditions: false, trash: true }),
};
