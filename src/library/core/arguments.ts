import { type Argument, ArgumentError, type CallSite, isNumeric, type Type, widerOf } from '../../sdk/index.js';

/** A constant number that the query wrote, refused if it is below `least`. */
export function atLeast(site: CallSite, parameter: string, least: number): number {
  const value = site.constants[parameter];
  if (typeof value !== 'number' || !(value >= least)) {
    throw new ArgumentError(parameter, `must be ${least} or more, got ${value}`);
  }
  return value;
}

/** The argument that fills a parameter which is not optional. */
export function argumentFor(site: CallSite, parameter: string): Argument {
  const argument = site.args.find(({ name }) => name === parameter);
  if (argument === undefined) throw new ArgumentError(parameter, 'is missing');
  return argument;
}

export function isNullLiteral({ type, constant, value }: Argument): boolean {
  return type === 'any' && constant && value === null;
}

/** The one type of these arguments, or the widest if they are numbers. */
export function commonType(args: readonly Argument[]): Type {
  const [first, ...rest] = args.filter((argument) => !isNullLiteral(argument));
  return rest.reduce((common, { name, type }) => {
    if (isNumeric(common) && isNumeric(type)) return widerOf(common, type);
    if (type !== common) throw new ArgumentError(name, `must be ${common} like the value before it, not ${type}`);
    return common;
  }, first?.type ?? 'any');
}
