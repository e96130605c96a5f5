/** The text format of test/scripts/cases. docs/testing.md describes it. */

export interface Step {
  /** Counted from 1. */
  readonly line: number;
  /** The comments, blank lines, directives and statement, as written. */
  readonly source: readonly string[];
  readonly cql: string;
  readonly directives: ReadonlyMap<Directive, string>;
  /** Lines that begin with `>` or `!`. */
  expected: string[];
}

export interface Case {
  readonly name: string;
  readonly steps: Step[];
}

export interface Script {
  readonly cases: Case[];
  /** Whatever follows the last statement. */
  readonly trailer: readonly string[];
}

const DIRECTIVES = ['differs', 'unordered', 'page', 'prepare', 'wait', 'flush', 'compact', 'native'] as const;

export type Directive = (typeof DIRECTIVES)[number];

export const CELL_SEPARATOR = ' | ';

export function parseScript(text: string): Script {
  const cases: Case[] = [];
  let source: string[] = [];
  let statement: string[] = [];
  let directives = new Map<Directive, string>();

  for (const [index, line] of text.trimEnd().split('\n').entries()) {
    const fail = (problem: string): never => {
      throw new Error(`Line ${index + 1}: ${problem}`);
    };
    const between = statement.length === 0;
    if (between && /^[>!]/.test(line)) {
      (cases.at(-1)?.steps.at(-1) ?? fail('output with no statement before it')).expected.push(line);
      continue;
    }
    source.push(line);
    if (line.startsWith('## ')) {
      if (!between) fail('the statement above does not end with a semicolon');
      cases.push({ name: line.slice(3).trim(), steps: [] });
    } else if (between && line.startsWith('@')) {
      const [word, ...rest] = line.slice(1).split(' ');
      directives.set(DIRECTIVES.find((name) => name === word) ?? fail(`unknown directive @${word}`), rest.join(' '));
    } else if (!between || !/^\s*(--.*)?$/.test(line)) {
      statement.push(line);
      const cql = statement.join('\n');
      if (!isComplete(cql)) continue;
      const { steps } = cases.at(-1) ?? fail('begin a case first, with "## its name"');
      steps.push({ line: index + 2 - statement.length, source, cql, directives, expected: [] });
      source = [];
      statement = [];
      directives = new Map();
    }
  }
  if (statement.length > 0) throw new Error('The last statement does not end with a semicolon');
  return { cases, trailer: source };
}

function isComplete(cql: string): boolean {
  if (/^\s*BEGIN\b/i.test(cql)) return /\bAPPLY\s+BATCH\s*;\s*$/i.test(cql);
  return /;\s*$/.test(cql);
}

export function formatScript(script: Script): string {
  const lines = script.cases.flatMap(({ steps }) => steps.flatMap((step) => [...step.source, ...step.expected]));
  return `${[...lines, ...script.trailer].join('\n')}\n`;
}

/** Puts `*` in `actual` wherever the step expects one, and sorts its rows if their order is free. */
export function normalize(step: Step, actual: readonly string[]): string[] {
  const masked = actual.map((line, row) => {
    const expected = step.expected[row]?.slice(2).split(CELL_SEPARATOR) ?? [];
    if (!line.startsWith('> ') || !expected.includes('*')) return line;
    const cells = line.slice(2).split(CELL_SEPARATOR);
    return `> ${cells.map((cell, column) => (expected[column] === '*' ? '*' : cell)).join(CELL_SEPARATOR)}`;
  });
  return step.directives.has('unordered') ? [...masked.slice(0, 1), ...masked.slice(1).sort()] : masked;
}
