export { cutIntoStages } from './cut.js';
export { explainStages } from './explain.js';
export type { Route, Stage, StageInput } from './stage.js';
