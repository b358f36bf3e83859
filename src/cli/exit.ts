export { CommandError, EXIT, hasCode, reasonOf } from '../pipeline/files/exit.js';
