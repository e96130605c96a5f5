import { LIMITS } from '../../limits.ts';
import type { Properties } from '../../syntax/ast.ts';
import { quoteString } from '../../types/name.ts';
import type { TableOptions } from '../model.ts';
import { compactionOf, DEFAULT_COMPACTION, isLeveled } from './compaction.ts';
import { compressionOf, DEFAULT_COMPRESSION } from './compression.ts';
import { formatDouble, formatSettings } from './format.ts';
import { retryPolicyOf } from './retry-policy.ts';
import {
  asBoolean,
  asDouble,
  asInteger,
  asMap,
  asText,
  checkKnown,
  checkSettings,
  choiceRule,
  MAX_INT,
  misconfigured,
  type PropertyValue,
  patternRule,
  type Settings,
} from './values.ts';

type OptionValue = TableOptions[string];

interface Option {
  readonly initial: OptionValue;
  read(value: PropertyValue, name: string): OptionValue;
  /** Prints 1 as 1.0. */
  readonly fractional?: boolean;
}

const MIN_FALSE_POSITIVES = 6.71e-5;
const LEVELED_FALSE_POSITIVES = 0.1;

/** In the order that DESCRIBE prints them. */
const OPTIONS: Record<string, Option> = {
  additional_write_policy: retryPolicy(),
  allow_auto_snapshot: { initial: true, read: asBoolean },
  bloom_filter_fp_chance: chance(0.01, (value) => value > MIN_FALSE_POSITIVES, `above ${MIN_FALSE_POSITIVES}`),
  caching: settings({ keys: 'ALL', rows_per_partition: 'NONE' }, cachingOf),
  cdc: { initial: false, read: asBoolean },
  comment: { initial: '', read: asText },
  compaction: settings(DEFAULT_COMPACTION, compactionOf),
  compression: settings(DEFAULT_COMPRESSION, compressionOf),
  memtable: choice(['default', 'skiplist', 'trie'], (text) => text),
  crc_check_chance: chance(1, (value) => value >= 0, 'at least 0'),
  default_time_to_live: integer(0, 0, LIMITS.ttlSeconds),
  // Cassandra accepts these, and keeps none.
  extensions: { initial: {}, read: () => ({}) },
  gc_grace_seconds: integer(864_000, 0),
  incremental_backups: { initial: true, read: asBoolean },
  max_index_interval: integer(2048, 1),
  memtable_flush_period_in_ms: integer(0, 0),
  min_index_interval: integer(128, 1),
  read_repair: choice(['BLOCKING', 'NONE'], (text) => text.toUpperCase()),
  speculative_retry: retryPolicy(),
};

const PROPERTY_NAMES = [...Object.keys(OPTIONS), 'id'];

export const DEFAULT_OPTIONS = Object.fromEntries(
  Object.entries(OPTIONS).map(([name, { initial }]) => [name, initial]),
) as TableOptions;

export function newOptions(properties: Properties): TableOptions {
  const options = alteredOptions(DEFAULT_OPTIONS, properties);
  const leveled = isLeveled(options.compaction as Settings) && !properties.has('bloom_filter_fp_chance');
  return leveled ? { ...options, bloom_filter_fp_chance: LEVELED_FALSE_POSITIVES } : options;
}

/** Leaves the property `id` to the caller. */
export function alteredOptions(previous: TableOptions, properties: Properties): TableOptions {
  checkKnown(properties, PROPERTY_NAMES);
  const options: Record<string, OptionValue> = { ...previous };
  for (const [name, value] of properties) if (name !== 'id') options[name] = OPTIONS[name].read(value, name);
  if (options.max_index_interval < options.min_index_interval) {
    throw misconfigured(`max_index_interval must be at least min_index_interval, ${options.min_index_interval}`);
  }
  return options as TableOptions;
}

/** `name = value`, for each of the names. */
export function formatOptions(options: TableOptions, include: (name: string) => boolean): string[] {
  return Object.keys(OPTIONS)
    .filter(include)
    .map((name) => {
      const value = options[name];
      if (typeof value === 'object') return `${name} = ${formatSettings(value)}`;
      if (typeof value === 'string') return `${name} = ${quoteString(value)}`;
      return `${name} = ${OPTIONS[name].fractional ? formatDouble(Number(value)) : value}`;
    });
}

function integer(initial: number, min: number, max = MAX_INT): Option {
  return {
    initial,
    read(value, name) {
      const number = asInteger(value, name);
      if (number < min || number > max) throw misconfigured(`Option ${name} is from ${min} to ${max}, not ${number}`);
      return number;
    },
  };
}

function chance(initial: number, isHighEnough: (value: number) => boolean, lowest: string): Option {
  return {
    initial,
    fractional: true,
    read(value, name) {
      const number = asDouble(value, name);
      if (isHighEnough(number) && number <= 1) return number;
      throw misconfigured(`Option ${name} is ${lowest} and at most 1, not ${number}`);
    },
  };
}

function choice(choices: readonly string[], normalize: (text: string) => string): Option {
  return {
    initial: choices[0],
    read(value, name) {
      const text = normalize(asText(value, name));
      if (!choices.includes(text)) throw misconfigured(`Option ${name} is one of ${choices.join(', ')}, not '${text}'`);
      return text;
    },
  };
}

function settings(initial: Settings, normalize: (given: ReadonlyMap<string, string>) => Settings): Option {
  return { initial, read: (value, name) => normalize(asMap(value, name)) };
}

function retryPolicy(): Option {
  return { initial: '99p', read: (value, name) => retryPolicyOf(asText(value, name), name) };
}

function cachingOf(given: ReadonlyMap<string, string>): Settings {
  const rowsRule = patternRule("'ALL', 'NONE' or a number of rows", /^(ALL|NONE|\d{1,9})$/i);
  checkSettings(given, { keys: choiceRule('ALL', 'NONE'), rows_per_partition: rowsRule }, 'caching');
  const rows = (given.get('rows_per_partition') ?? '').toUpperCase().replace(/^0+/, '');
  return { keys: (given.get('keys') ?? 'NONE').toUpperCase(), rows_per_partition: rows === '' ? 'NONE' : rows };
}
