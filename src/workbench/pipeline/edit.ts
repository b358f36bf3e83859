import { isDeepStrictEqual } from 'node:util';
import { guessOrList } from '../../catalog/suggest.js';
import { ERROR_LANE } from '../../pipeline/running-stage.js';
import { entryOf, parseWritten } from '../../pipeline/settings/written.js';
import { isExport } from '../../pipeline/streamsets/export.js';
import { freeName } from '../../pipeline/wiring.js';
import type { Edited, Json, PipelineEdit } from '../api.js';
import { WorkbenchError } from '../errors.js';
import type { Member } from '../yaml/members.js';
import { item, type Plain } from '../yaml/render.js';
import { type Path, YamlText } from '../yaml/text.js';
import { COMMON, formOf, formValue, isUnset, roleOf, writtenValue } from './forms.js';
import { labelOf, outlineOf, type StageOutline, splitLabel, textOf, writtenInputs } from './outline.js';

type EditOf<Kind> = PipelineEdit & { readonly kind: Kind };

/** A stage as the edit wants it. */
type Wanted = { -readonly [Key in keyof StageOutline]: StageOutline[Key] } & {
  /** What to write for a stage that the text lacks. */
  fresh?: Plain;
};

/** Changes a pipeline's text no more than the edit needs. The result may have errors, such as a lane that nobody reads. */
export function editPipeline(text: string, edit: PipelineEdit): Edited {
  if (isExport(text)) throw new WorkbenchError('To edit a StreamSets export, turn it into YAML with "millrace import"');
  const editor = new Editor(text);
  const node = editor.apply(edit);
  return { text: editor.finish(), node };
}

/** An edit changes the wanted graph, and `finish` then makes the order, the names and each `from` agree with it. */
class Editor {
  private readonly yaml: YamlText;
  private stages: Wanted[];

  constructor(text: string) {
    this.stages = outlineOf(text);
    this.yaml = new YamlText(text);
  }

  apply(edit: PipelineEdit): string | undefined {
    if (edit.kind === 'add') return this.add(edit);
    const stage = this.named('stage' in edit ? edit.stage : edit.to);
    if (edit.kind === 'remove') return void this.remove(stage);
    if (stage.index === undefined) this.spellOut(stage);
    if (edit.kind === 'configure') this.configure(stage, edit);
    else if (edit.kind === 'rename') this.rename(stage, edit.name);
    else if (edit.kind === 'connect') this.connect(edit, stage);
    else stage.inputs = stage.inputs.filter((label) => label !== labelOf(edit.from, edit.lane));
    return stage.name;
  }

  finish(): string {
    const { yaml } = this;
    const ordered = inFlowOrder(this.stages).filter((stage) => stage.index !== undefined || 'fresh' in stage);
    const entryFor = ({ key, fresh = null }: Wanted): Plain => new Map([[key, fresh]]);
    const list = entryOf(parseWritten(yaml.text), 'stages')?.[1];
    if (list?.kind !== 'list' || list.items.length === 0) yaml.set(['stages'], ordered.map(entryFor));
    else {
      yaml.rearrange(['stages'], (members) =>
        ordered.map((stage) =>
          stage.index === undefined
            ? members.make(item(entryFor(stage), members.style))
            : (members.all[stage.index] as Member),
        ),
      );
    }
    // Each name that is written frees a default name for another stage, so they are settled one at a time.
    for (let now = this.written(), index = 0; index < ordered.length; index++) {
      const { name } = ordered[index] as Wanted;
      if (now[index]?.name === name) continue;
      yaml.setFirst(['stages', index], 'name', name);
      [now, index] = [this.written(), -1];
    }
    this.written().forEach(({ inputs, written }, index) => {
      const wanted = (ordered[index] as Wanted).inputs;
      const lacksInput = wanted.length === 0 && index > 0 && !writtenInputs(written);
      if (!isDeepStrictEqual(inputs, wanted) || lacksInput)
        yaml.set(['stages', index, 'from'], wanted.length === 1 ? (wanted[0] ?? null) : wanted);
    });
    return yaml.text;
  }

  private written(): StageOutline[] {
    return outlineOf(this.yaml.text).filter(({ index }) => index !== undefined);
  }

  private named(name: string): Wanted {
    const stage = this.stages.find((each) => each.name === name);
    if (stage) return stage;
    const names = this.stages.map((each) => each.name);
    throw new WorkbenchError(`There is no stage "${name}". ${guessOrList(name, names, 'The stages are')}`);
  }

  /** Writes the standard input or output that the text only implied. */
  private spellOut(stage: Wanted): void {
    const isOrigin = roleOf(stage.key) === 'origin';
    const index = isOrigin ? 0 : this.written().length;
    this.yaml.insert(['stages'], index, new Map([[stage.key, '-']]));
    for (const each of this.stages) if (isOrigin && each.index !== undefined) each.index++;
    stage.index = index;
  }

  private add({ key, settings, name: given, after, lane }: EditOf<'add'>): string {
    const role = roleOf(key);
    const fresh = key === 'trash' ? true : writtenValue(formOf(key), settings);
    // Standard output follows the last stage by itself, and a new origin takes the place of the old.
    const replaced = role === 'origin' ? this.stages[0] : undefined;
    this.stages = this.stages.filter(
      (each) => each !== replaced && (each.index !== undefined || roleOf(each.key) === 'origin'),
    );
    const taken = new Set(this.stages.map((each) => each.name));
    const name = given === undefined ? freeName(key, taken) : this.unused(given);
    const alone = new YamlText('');
    alone.set(['stages'], [new Map([[key, fresh]])]);
    const outline = outlineOf(alone.text).find(({ index }) => index === 0) as StageOutline;
    const stage: Wanted = { ...outline, name, index: undefined, fresh };
    if (role === 'origin') {
      this.stages.unshift(stage);
      if (replaced) this.relabel(replaced.name, name);
      return name;
    }

    const source = after === undefined ? this.stages.findLast(({ lanes }) => lanes.length > 0) : this.named(after);
    const label = source ? this.output(source, lane) : outline.inputs[0];
    const readers = this.stages.filter(({ inputs }) => label !== undefined && inputs.includes(label));
    stage.inputs = label === undefined ? [] : [label];
    const onward = labelOf(name, usualLane(stage));
    if (role === 'stage')
      for (const reader of readers) reader.inputs = reader.inputs.map((each) => (each === label ? onward : each));
    const [next] = role === 'stage' ? readers : [];
    this.stages.splice(next ? this.stages.indexOf(next) : this.stages.length, 0, stage);
    return name;
  }

  private connect({ from, lane }: EditOf<'connect' | 'disconnect'>, stage: Wanted): void {
    if (roleOf(stage.key) === 'origin')
      throw new WorkbenchError(`${stage.name} is the origin, which reads no other stage`);
    stage.inputs = [...new Set([...stage.inputs, this.output(this.named(from), lane)])];
  }

  private output(stage: Wanted, lane = usualLane(stage)): string {
    if (stage.lanes.includes(lane) || lane === ERROR_LANE) return labelOf(stage.name, lane);
    throw new WorkbenchError(
      lane ? `${stage.name} has no lane "${lane}"` : `The records of ${stage.name} do not go on`,
    );
  }

  private configure({ index = 0, key, settings: old, written }: Wanted, edit: EditOf<'configure'>): void {
    const path: Path = ['stages', index];
    const form = formOf(key, old);
    if (edit.settings !== undefined && !isDeepStrictEqual(edit.settings, formValue(form, old)))
      this.yaml.set([...path, key], writtenValue(form, edit.settings, old));
    for (const { name, control } of edit.common ? COMMON : []) {
      const value: Json | undefined = edit.common?.[name];
      const before = entryOf(written, name)?.[1];
      if (isUnset(value) || (!before && value === control.default)) this.yaml.remove([...path, name]);
      else this.yaml.set([...path, name], writtenValue(control, value, before));
    }
  }

  private rename(stage: Wanted, name: string): void {
    if (name === stage.name) return;
    this.relabel(stage.name, this.unused(name));
    stage.name = name;
  }

  private unused(name: string): string {
    if (!/^[\p{L}\p{N}_-]+$/u.test(name)) throw new WorkbenchError('A name has only letters, digits, "-" and "_"');
    if (this.stages.some((each) => each.name === name)) throw new WorkbenchError(`A stage is named ${name} already`);
    return name;
  }

  /** Points stages and rules at another name. */
  private relabel(old: string, name: string): void {
    const moved = (label: string): string => {
      const { stage, lane } = splitLabel(label);
      return stage === old ? labelOf(name, lane) : label;
    };
    for (const stage of this.stages) stage.inputs = stage.inputs.map(moved);
    const rules = entryOf(parseWritten(this.yaml.text), 'rules')?.[1];
    const paths =
      rules?.kind === 'list' ? rules.items.map((rule, index) => ({ rule, at: [index] })) : [{ rule: rules, at: [] }];
    for (const { rule, at } of paths) {
      const on = textOf(rule, 'on');
      if (on !== undefined) this.yaml.set(['rules', ...at, 'on'], moved(on));
    }
  }

  private remove(stage: Wanted): void {
    if (stage.index === undefined)
      throw new WorkbenchError('Standard input and output give way when you add an origin or a destination');
    this.stages = this.stages.filter((each) => each !== stage);
    if (roleOf(stage.key) === 'origin') {
      this.relabel(stage.name, 'read');
      return;
    }
    for (const reader of this.stages) {
      const inputs = reader.inputs.flatMap((label) => {
        const from = splitLabel(label);
        return from.stage !== stage.name ? label : from.lane === ERROR_LANE ? [] : stage.inputs;
      });
      reader.inputs = [...new Set(inputs)];
    }
  }
}

/** The main output, or a route's `default`. */
function usualLane({ lanes }: Wanted): string {
  return lanes.includes('') ? '' : (lanes.at(-1) ?? '');
}

/** The present order, but for stages that must move up to stand above those that read them. */
function inFlowOrder(stages: readonly Wanted[]): Wanted[] {
  const ordered = new Set<Wanted>();
  const place = (stage: Wanted, trail: readonly Wanted[]): void => {
    if (ordered.has(stage)) return;
    if (trail.includes(stage)) throw new WorkbenchError(`That would lead the records of ${stage.name} back to it`);
    const sources = stage.inputs.map((label) => splitLabel(label).stage);
    for (const source of stages.filter(({ name }) => sources.includes(name))) place(source, [...trail, stage]);
    ordered.add(stage);
  };
  for (const stage of stages) place(stage, []);
  return [...ordered];
}
