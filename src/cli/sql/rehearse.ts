import { rehearse as rehearseIn } from '../../engine/database/rehearse.js';
import { readText } from '../files/source-text.js';
import { type DatabaseFlags, openDatabase } from './open.js';

/** The plans of a script's statements. Nothing on disk changes. */
export async function rehearse(file: string, flags: DatabaseFlags): Promise<string[]> {
  const source = { name: file, text: readText(file) };
  return rehearseIn(await openDatabase(flags), source);
}
