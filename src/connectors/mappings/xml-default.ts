import { createRequire } from 'node:module';
import { DEEPEST_VALUE, type DecoderContext, type OptionsOf, ValueError } from '../../sdk/index.js';
import type { Element } from '../xml/layouts.js';
import { eventTaker, type MISSING_OPTION } from './values.js';

let saxes: typeof import('saxes') | undefined;

/** Gives the root. The parser reads no DTD, so it expands no entity but XML's own five. */
export function parseXml(text: string): Element {
  saxes ??= createRequire(import.meta.url)('saxes') as typeof import('saxes');
  const parser = new saxes.SaxesParser({ xmlns: true, position: false });
  const open: Element[] = [];
  let root: Element | undefined;
  const addText = (part: string): void => {
    const element = open.at(-1);
    if (element) element.text += part;
  };
  parser.on('error', ({ message }) => {
    throw new ValueError(`this is not well-formed XML: ${message.replace(/\.$/, '')}`);
  });
  parser.on('opentag', (tag) => {
    const element = { tag, children: [], text: '' };
    root ??= element;
    open.at(-1)?.children.push(element);
    if (open.push(element) > DEEPEST_VALUE) throw new ValueError(`elements nest more than ${DEEPEST_VALUE} deep`);
  });
  parser.on('closetag', () => open.pop());
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.write(text).close();
  return root as Element;
}

/** Reads `<events>` with any number of `<event>`, or one of those alone. */
export function defaultXmlDecoder(ctx: DecoderContext<OptionsOf<typeof MISSING_OPTION>>): (text: string) => void {
  const take = eventTaker<Element>(ctx, ({ children }, index) => {
    const child = children.find(({ tag }) => tag.local === ctx.fields[index]?.name);
    return child?.tag.attributes['xsi:nil']?.value === 'true' ? null : child?.text;
  });
  return (text) => {
    const root = parseXml(text);
    for (const event of root.tag.local === 'events' ? root.children : [root]) {
      if (event.tag.local === 'event') take(event, text);
      else throw new ValueError(`expected <events> or <event>, got <${event.tag.name}>. Use @attributes for other XML`);
    }
  };
}
