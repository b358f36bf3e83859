import path from 'node:path';

export const RESOURCES_FOLDER = 'resources';

/** A path from one folder, with forward slashes on every system. */
export function relativePath(folder: string, file: string): string {
  return path.relative(folder, file).split(path.sep).join('/');
}

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** A path as a message gives it: short where it can be, and always one that a terminal can open. */
export function displayPath(file: string): string {
  return isInside(process.cwd(), file) ? relativePath(process.cwd(), file) : file;
}

export function isDependency(file: string): boolean {
  return /(^|[\\/])node_modules[\\/]/.test(file);
}

/** The name of the npm package that holds a file. */
export function packageOf(file: string): string | undefined {
  return /^(?:.*[\\/])?node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(file)?.[1];
}
