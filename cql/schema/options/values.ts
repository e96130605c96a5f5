import { CqlError } from '../../errors.ts';
import type { Properties } from '../../syntax/ast.ts';

// As in Cassandra, an unknown option or a value of the wrong form is a syntax error, and a bad setting is a
// configuration error.

export type Settings = Readonly<Record<string, string>>;
export type PropertyValue = string | ReadonlyMap<string, string>;

export const MAX_INT = 2 ** 31 - 1;

export function misconfigured(message: string): CqlError {
  return new CqlError('config_error', message);
}

function malformed(message: string): CqlError {
  return new CqlError('syntax_error', message);
}

export function checkKnown(properties: Properties, known: readonly string[]): void {
  for (const name of properties.keys()) {
    if (!known.includes(name)) throw malformed(`There is no option ${name}; the options are ${known.join(', ')}`);
  }
}

export function asText(value: PropertyValue, name: string): string {
  if (typeof value !== 'string') throw malformed(`Option ${name} takes a single value, not a map`);
  return value;
}

export function asMap(value: PropertyValue, name: string): ReadonlyMap<string, string> {
  if (typeof value === 'string') throw malformed(`Option ${name} takes a map, such as {'name': 'value'}`);
  return value;
}

export function asBoolean(value: PropertyValue, name: string): boolean {
  const text = asText(value, name);
  if (!/^(1|true|yes|0|false|no)$/i.test(text)) throw malformed(`Option ${name} is true or false, not '${text}'`);
  return /^[1ty]/i.test(text);
}

export function asInteger(value: PropertyValue, name: string): number {
  const text = asText(value, name);
  if (!isInteger(text, -MAX_INT - 1)) throw malformed(`Option ${name} takes a 32-bit integer, not '${text}'`);
  return Number(text);
}

export function asDouble(value: PropertyValue, name: string): number {
  const text = asText(value, name);
  if (!isNumber(text)) throw malformed(`Option ${name} takes a number, not '${text}'`);
  return Number(text);
}

function isInteger(text: string, min: number, max = MAX_INT): boolean {
  return /^[+-]?\d+$/.test(text) && Number(text) >= min && Number(text) <= max;
}

function isNumber(text: string): boolean {
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text);
}

/** What one entry of an option's map may hold. */
export interface Rule {
  readonly wanted: string;
  accepts(text: string): boolean;
}

export type Rules = Readonly<Record<string, Rule>>;

export function integerRule(min: number, max = MAX_INT): Rule {
  const wanted = max >= MAX_INT ? `an integer of at least ${min}` : `an integer from ${min} to ${max}`;
  return { wanted, accepts: (text) => isInteger(text, min, max) };
}

export function numberRule(wanted: string, accepts: (value: number) => boolean): Rule {
  return { wanted, accepts: (text) => isNumber(text) && accepts(Number(text)) };
}

export function patternRule(wanted: string, pattern: RegExp): Rule {
  return { wanted, accepts: (text) => pattern.test(text) };
}

/** In any case. */
export function choiceRule(...choices: string[]): Rule {
  return patternRule(choices.map((choice) => `'${choice}'`).join(' or '), new RegExp(`^(${choices.join('|')})$`, 'i'));
}

export const BOOLEAN_RULE = choiceRule('true', 'false');

export function checkSettings(
  settings: ReadonlyMap<string, string>,
  rules: Rules,
  owner: string,
  badValue: (message: string) => CqlError = misconfigured,
): void {
  for (const [name, text] of settings) {
    if (!Object.hasOwn(rules, name)) {
      throw misconfigured(`'${name}' is no setting of ${owner}; it takes ${Object.keys(rules).join(', ')}`);
    }
    if (!rules[name].accepts(text)) throw badValue(`'${name}' of ${owner} is ${rules[name].wanted}, not '${text}'`);
  }
}

/** The entry of `classes` that a short or a full class name stands for. */
export function findClass<Entry>(
  name: string | undefined,
  javaPackage: string,
  classes: Readonly<Record<string, Entry>>,
  option: string,
): { readonly shortName: string; readonly fullName: string; readonly entry: Entry } {
  const shortName = name?.startsWith(`${javaPackage}.`) ? name.slice(javaPackage.length + 1) : name;
  if (shortName === undefined || !Object.hasOwn(classes, shortName)) {
    const problem = name === undefined ? `Option ${option} needs a 'class'` : `'${name}' is no class of ${option}`;
    throw misconfigured(`${problem}; choose from ${Object.keys(classes).join(', ')}`);
  }
  return { shortName, fullName: `${javaPackage}.${shortName}`, entry: classes[shortName] };
}

/** Of two entries with one name the later counts. Equal settings are equal as JSON. */
export function settingsOf(entries: Iterable<readonly [string, string]>): Settings {
  return Object.fromEntries([...new Map(entries)].sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function without(settings: ReadonlyMap<string, string>, name: string): Map<string, string> {
  return new Map([...settings].filter(([key]) => key !== name));
}
