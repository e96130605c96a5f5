import { quoteString } from '../../types/name.ts';
import { encodeDouble } from '../../types/scalars.ts';
import { formatValue } from '../../types/text.ts';
import { NATIVE } from '../../types/type.ts';
import type { Settings } from './values.ts';

export function formatDouble(value: number): string {
  return formatValue(NATIVE.double, encodeDouble(value));
}

export function formatSettings(settings: Settings): string {
  const entries = Object.entries(settings).map(([name, text]) => `${quoteString(name)}: ${quoteString(text)}`);
  return `{${entries.join(', ')}}`;
}
