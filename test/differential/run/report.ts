import type { Statement } from '../generate/statement.ts';
import { type Outcome, outcomeLines } from './outcome.ts';
import type { Disagreement, Observer } from './pair.ts';

const SHOWN_LINES = 12;

/** A case for test/scripts/cases, with what a script cannot say in comments. */
export function asScript(title: string, { statements, difference, expected, actual }: Disagreement): string {
  const raw = difference === 'rows' && `${outcomeLines(expected)}` === `${outcomeLines(actual)}`;
  const describe = (outcome: Outcome): string[] => {
    const lines = difference === 'markers' ? [`-- ${outcome.markers}`] : outcomeLines(outcome, raw);
    if (outcome.reply.kind === 'error') lines.push(`-- ${outcome.reply.message}`);
    if (lines.length > SHOWN_LINES) lines.splice(SHOWN_LINES, Infinity, `-- of ${lines.length - 1} rows`);
    return lines.length > 0 ? lines : ['-- done'];
  };
  const ours = describe(actual).map((line) => `-- EbbDB: ${line.replace(/^-- /, '')}`);
  return [`## ${title}`, ...statements.flatMap(statementLines), ...describe(expected), ...ours].join('\n');
}

function statementLines({ kind, cql, bound, batch, pageSize, timestamp, elapsedSeconds }: Statement): string[] {
  if (kind === 'flush' || kind === 'compact') return [`@${kind}`];
  const notes = [
    bound && `prepared as ${bound.cql}`,
    batch && 'sent as a BATCH message',
    kind === 'write' && timestamp !== undefined && `client timestamp ${timestamp}`,
    kind !== 'schema' && elapsedSeconds && `at second ${elapsedSeconds}`,
  ].filter(Boolean);
  return [
    ...(notes.length > 0 ? [`-- ${notes.join('; ')}`] : []),
    ...(kind === 'read' && pageSize ? [`@page ${pageSize}`] : []),
    `${cql};`,
  ];
}

/** Shows whether the statements are worth comparing: refusals and empty results agree too easily. */
export class Tally implements Observer {
  statements = 0;
  private successes = 0;
  private reads = 0;
  private readsWithRows = 0;
  private cassandraFailures = 0;

  compared({ kind }: Statement, { reply }: Outcome): void {
    this.statements++;
    if (reply.kind !== 'error') this.successes++;
    if (kind === 'read') this.reads++;
    if (kind === 'read' && reply.kind === 'rows' && reply.rows.length > 0) this.readsWithRows++;
  }

  skipped(): void {
    this.cassandraFailures++;
  }

  get meaningful(): boolean {
    return this.successes >= 0.8 * this.statements && this.readsWithRows >= 0.5 * this.reads;
  }

  toString(): string {
    const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}%`;
    return [
      `${this.statements} statements compared, ${percent(this.successes, this.statements)} succeeded`,
      `${percent(this.readsWithRows, this.reads)} of ${this.reads} reads returned rows`,
      `Cassandra failed on ${this.cassandraFailures} more`,
    ].join('; ');
  }
}
