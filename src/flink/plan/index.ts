export type { Route, Stage, StageInput } from './stage.js';
