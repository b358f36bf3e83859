// From an annotation to all that is needed to run its source or sink.
import type { Catalog, Entry } from '../../catalog/catalog.js';
import { guessOrList } from '../../catalog/suggest.js';
import type { AppPlan, ConnectorPlan, Settings } from '../../plan/app.js';
import type { Span } from '../../plan/diagnostic.js';
import {
  type ConnectionContext,
  type Field,
  type Mapping,
  type MappingContext,
  messageOf,
  type Option,
  readOptions,
  type Sink,
  type Source,
  WHOLE_RECORD,
} from '../../sdk/index.js';
import { redactorFor } from './secrets.js';

/** A `@source` or `@sink` that is written wrongly or cannot be opened. */
export class ConnectorError extends Error {
  override readonly name = 'ConnectorError';

  constructor(
    message: string,
    readonly span: Span,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The connections that an app or a pipeline asks for. A pipeline's end has no fields unless it lists columns. */
export interface Declarations {
  readonly plan: Pick<AppPlan, 'name' | 'sources' | 'sinks' | 'catalog'>;
  schema(name: string): Field[];
}

export interface ChosenMapping {
  readonly entry: Entry<Mapping>;
  readonly definition: Mapping;
  readonly context: MappingContext;
  /** `@attributes` or `@payload`. */
  readonly detail: Settings | undefined;
}

export interface Config<D extends Source | Sink = Source | Sink> extends ConnectorPlan<D> {
  readonly id: string;
  readonly definition: D;
  readonly context: Omit<ConnectionContext, 'log' | 'signal'>;
  /** Absent where events travel as they are. */
  readonly mapping: ChosenMapping | undefined;
  /** Such as "The kafka source of Trades". */
  readonly title: string;
  redact(text: string): string;
}

const PASS_THROUGH = 'passThrough';

/** Configures each plan and builds on it. What either step throws becomes a `ConnectorError`. */
export function configureAll<D extends Source | Sink, Built>(
  declarations: Declarations,
  plans: readonly ConnectorPlan<D>[],
  build: (config: Config<D>) => Built,
): Built[] {
  const counts = new Map<string, number>();
  return plans.map((plan) => {
    const { stream, entry, settings } = plan;
    const { definition } = entry;
    const name = `${stream}:${entry.name}`;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    const title = `The ${entry.name} ${definition.kind} of ${stream}`;
    const redact = redactorFor(settings.options);
    try {
      const fields = declarations.schema(stream);
      const own = definition.kind === 'sink' ? ['on.error'] : [];
      const options = optionsOf(settings, definition.options, [...own, ...definition.ignores]);
      definition.callbacks.check?.(options);
      const mapping = chooseMapping(plan, fields, declarations.plan.catalog);
      const { name: mappingName = PASS_THROUGH, contentType = 'application/json' } = mapping?.definition ?? {};
      const context = {
        app: declarations.plan.name,
        stream,
        fields,
        options,
        mapping: { name: mappingName, contentType, options: mapping?.context.options ?? {} },
      };
      return build({ ...plan, id: count > 1 ? `${name}:${count}` : name, definition, context, mapping, title, redact });
    } catch (error) {
      if (error instanceof ConnectorError) throw new ConnectorError(`${title} ${error.message}`, error.span);
      throw new ConnectorError(redact(`${title}: ${messageOf(error)}`), settings.span);
    }
  });
}

function optionsOf({ elements, options }: Settings, declared: readonly Option[], skipped: readonly string[]) {
  const bare = elements.find(({ key }) => key === undefined);
  if (bare) throw new Error(`'${bare.value}' needs the name of an option`);
  const skips = new Set(['type', ...skipped].map((key) => key.toLowerCase()));
  return readOptions(
    declared,
    [...options].filter(([key]) => !skips.has(key.toLowerCase())),
  );
}

function unsupported({ name, options, span }: Settings): ConnectorError {
  const type = options.get('type');
  return new ConnectorError(`does not support @${name}${type === undefined ? '' : `(type='${type}')`}`, span);
}

/** The one annotation of this name that may be nested in another. */
function nestedIn({ nested }: Settings, name: string): Settings | undefined {
  const stray = nested.find((each) => each.name !== name);
  if (stray) throw unsupported(stray);
  if (nested[1]) throw new ConnectorError(`has @${name} twice`, nested[1].span);
  return nested[0];
}

function chooseMapping(
  { stream, entry, settings }: ConnectorPlan<Source | Sink>,
  fields: readonly Field[],
  catalog: Catalog,
): ChosenMapping | undefined {
  const { kind, mapping: usual, maps } = entry.definition;
  const map = nestedIn(settings, 'map') ?? { ...settings, name: 'map', options: new Map(), elements: [], nested: [] };
  const type: string = map.options.get('type') ?? usual ?? PASS_THROUGH;
  const isType = (name: string): boolean => name.toLowerCase() === type.toLowerCase();
  const detail = nestedIn(map, kind === 'source' ? 'attributes' : 'payload');
  const takesObjects = usual === undefined || usual === PASS_THROUGH;
  if (takesObjects && !detail && map.elements.length <= 1 && [PASS_THROUGH, ...maps].some(isType)) return undefined;

  const names = catalog.names(['mapping']);
  const [found] = catalog.find(['mapping'], names.find(isType) ?? '');
  if (!found)
    throw new ConnectorError(`has no mapping '${type}'. ${guessOrList(type, names, 'The mappings are')}`, map.span);
  const { definition } = found;
  const fits = definition.body === 'object' ? takesObjects : usual !== undefined;
  if (!fits || !definition[kind === 'source' ? 'decoder' : 'encoder']) throw unsupported(map);
  const isWhole = fields.length === 0;
  if (isWhole && !definition.nested) throw new Error(`the mapping ${definition.name} needs "columns"`);
  const options = optionsOf(map, definition.options, []);
  return { entry: found, definition, detail, context: { stream, fields: isWhole ? WHOLE_RECORD : fields, options } };
}
