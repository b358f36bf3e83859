import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

/** The main file of a package that the user may have installed, in the current project or beside Millrace. */
export function optionalPackage(name: string): string | undefined {
  const paths = [process.cwd(), fileURLToPath(new URL('.', import.meta.url))];
  try {
    return createRequire(import.meta.url).resolve(name, { paths });
  } catch {
    return undefined;
  }
}

/** Loads such a package, or throws an error that says how to install it. */
export function requirePackage<Exports>(name: string, major: number): Exports {
  const file = optionalPackage(name);
  if (!file) throw new Error(`it needs the package ${name}: run "npm install ${name}@${major}"`);
  return createRequire(import.meta.url)(file);
}
