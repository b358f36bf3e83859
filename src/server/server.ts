import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import path from 'node:path';
import type { Limits as AppLimits } from '../host/api.js';
import { type LogLevel, messageOf } from '../sdk/index.js';
import { Workbench } from '../workbench/index.js';
import { Apps } from './deploy/apps.js';
import { Bundles } from './deploy/bundles.js';
import { Deployer } from './deploy/deployer.js';
import { loadOwnProject } from './deploy/own-project.js';
import { PluginWatcher } from './deploy/plugins.js';
import { ApiError } from './errors.js';
import { type DataFolder, openDataFolder } from './folder/data-folder.js';
import { announce } from './folder/local-servers.js';
import { isLoopback } from './http/guard.js';
import { type Address, listen } from './http/listen.js';
import { router } from './http/router.js';
import { DEFAULT_LIMITS, type Limits } from './limits.js';
import { jsonLog, type Log } from './log.js';
import { Metrics } from './metrics.js';
import type { Route } from './route.js';
import { appRoutes } from './routes/apps.js';
import { bundleRoutes } from './routes/bundles.js';
import { eventRoutes } from './routes/events.js';
import { withServerRoutes } from './routes/server.js';
import { sqlRoutes } from './routes/sql.js';
import { Secrets } from './secrets.js';
import type { Services, Surroundings } from './services.js';
import { SqlPool } from './sql/pool.js';
import { studioRoutes } from './studio/routes.js';
import { TOKEN_VARIABLES, Tokens } from './tokens.js';

export interface ServerOptions extends Address {
  readonly data: string;
  /** The folder that Studio edits, whose functions are loaded, and whose `plugins/` is watched beside the data folder's own. */
  readonly project: string;
  /** More function files, or folders of them. */
  readonly functions?: readonly string[] | undefined;
  /** Lets the deploy token run SQL in the project, where nothing confines it. */
  readonly projectSql: boolean;
  /** Names for the Host header, beside localhost and `host`. */
  readonly allowHosts: readonly string[];
  readonly logLevel: LogLevel;
  readonly limits: Partial<Limits>;
  readonly appLimits: Partial<AppLimits>;
}

export interface Server {
  readonly workbench: Workbench;
  readonly url: string;
  readonly folder: DataFolder;
  readonly tokens: Tokens;
  readonly log: Log;
  /** Lets requests finish, checkpoints and stops each app, and unlocks the folder. */
  stop(): Promise<void>;
}

/** All routes but those about the server itself. Each is checked, counted and described from its definition. */
function routesOf(services: Services): Route[] {
  return [
    ...appRoutes(services),
    ...eventRoutes(services),
    ...bundleRoutes(services),
    ...sqlRoutes(services),
    ...studioRoutes(services),
  ];
}

/** Listens at once, and resolves when its apps have recovered. Until then all but static files is answered with 503. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { folder, unlock } = await openDataFolder(options.data);
  const stopping = new AbortController();
  // Each open tail listens.
  setMaxListeners(0, stopping.signal);
  /** Run from the last to the first. */
  const cleanUps: (() => unknown)[] = [unlock];
  const stop = async (): Promise<void> => {
    stopping.abort();
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  };

  try {
    const tokens = await Tokens.load(folder.tokens, process.env);
    const services = servicesOf(surroundingsOf(options, folder, tokens, stopping.signal), options);
    const { apps, deployer, sql, limits, log } = services;
    let isRecovered = false;
    const requireReady = (): void => {
      if (!isRecovered || stopping.signal.aborted)
        throw new ApiError('unavailable', `The server is ${isRecovered ? 'stopping' : 'recovering its apps'}`);
    };
    const metrics = new Metrics(services);
    const routes = withServerRoutes(routesOf(services), metrics, requireReady, Boolean(services.projectSql));
    const count = metrics.count.bind(metrics);
    const listener = await listen(
      options,
      limits,
      router(routes, { ...services, tokens, hosts: namesOf(options), requireReady, count }),
    );
    const { url } = listener;
    cleanUps.push(
      () => apps.stop(),
      () => deployer.settled(),
      () => sql.stop(),
      () => services.projectSql?.stop(),
      () => services.workbench.close(),
      listener.close,
      announce(url, folder.root),
    );

    await apps.recover();
    // This finishes a deploy that a crash cut short. If the disk is full, the next change tries again.
    await deployer.inTurn(() => {}).catch((error) => log('error', messageOf(error)));
    await new PluginWatcher(services, [folder.plugins, path.resolve(options.project, 'plugins')]).start();
    await loadOwnProject(services, options.project, options.functions ?? []);
    isRecovered = true;
    log('info', `Listening on ${url}`, { url, data: folder.root, apps: apps.names().length, pid: process.pid });
    return { url, folder, tokens, log, stop, workbench: services.workbench };
  } catch (error) {
    await stop();
    throw error;
  }
}

function surroundingsOf(
  options: ServerOptions,
  folder: DataFolder,
  tokens: Tokens,
  stopping: AbortSignal,
): Surroundings {
  const secrets = new Secrets(process.env);
  for (const [scope, token] of tokens.byScope) secrets.add(TOKEN_VARIABLES[scope], token);
  // Users' code inherits the environment, and has no need of these.
  for (const name of Object.values(TOKEN_VARIABLES)) delete process.env[name];
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  return { folder, limits, secrets, stopping, log: jsonLog(options.logLevel, secrets) };
}

function servicesOf(surroundings: Surroundings, { appLimits, project, projectSql }: ServerOptions): Services {
  const apps = new Apps(surroundings, appLimits);
  const bundles = new Bundles(surroundings.folder);
  const sql = new SqlPool(surroundings);
  const workbench = new Workbench(project, [surroundings.folder.root], projectSql ? undefined : surroundings.folder);
  return {
    ...surroundings,
    apps,
    bundles,
    sql,
    workbench,
    projectSql: projectSql ? new SqlPool(surroundings, workbench.files.folder) : undefined,
    deployer: new Deployer(surroundings, apps, bundles, sql),
  };
}

function namesOf({ host, allowHosts }: ServerOptions): Set<string> {
  const names = ['localhost', host, ...allowHosts, ...(isLoopback(host) ? [] : [hostname()])];
  return new Set(names.map((name) => name.toLowerCase()));
}
