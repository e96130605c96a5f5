import type { Statement } from '../generate/statement.ts';
import type { Disagreement, Pair } from './pair.ts';

const MAX_REPLAYS = 120;

/** Two disagreements with one signature probably have one cause. */
export function signature({ statements, difference, expected, actual }: Disagreement): string {
  const sides = [expected.reply, actual.reply].map((reply) => {
    if (reply.kind !== 'error') return reply.kind;
    const pattern = reply.message.replace(/\b[a-z]\d+\b|differential_\w+|'.*'|[([{<].*[)\]}>]|\d+/gs, '_');
    return `${reply.code} (${pattern.slice(0, 70)})`;
  });
  return `${statements.at(-1)?.kind}: ${difference}: ${sides.join(' against ')}`;
}

/** Takes away whatever the disagreement does not need: statements, markers, paging and the client's clocks. */
export async function shrink(pair: Pair, original: Disagreement): Promise<Disagreement> {
  let best = original;
  let replays = 0;

  const attempt = async (statements: readonly Statement[]): Promise<boolean> => {
    if (replays++ >= MAX_REPLAYS) return false;
    const found = (await pair.run(statements)).at(-1);
    if (found?.statements.length !== statements.length || signature(found) !== signature(original)) return false;
    best = found;
    return true;
  };
  const drop = (unwanted: (statement: Statement, index: number) => boolean): Promise<boolean> | false => {
    const last = best.statements.length - 1;
    const kept = best.statements.filter((statement, index) => index === last || !unwanted(statement, index));
    return kept.length <= last && attempt(kept);
  };
  const simplify = (change: Partial<Statement>): Promise<boolean> =>
    attempt(best.statements.map((statement) => ({ ...statement, ...change })));

  const isSchema = ({ kind }: Statement): boolean => kind === 'schema';
  const last = original.statements.slice(-1);
  const earlier = original.statements.slice(0, -1).filter(({ kind }) => kind !== 'read');
  const schema = earlier.filter(isSchema);
  const schemaFirst = [...schema, ...earlier.filter((statement) => !isSchema(statement))];
  for (const statements of [schema, schemaFirst, earlier]) {
    if (await attempt([...statements, ...last])) break;
  }
  await drop(({ kind }) => kind === 'flush' || kind === 'compact');
  await simplify({ bound: undefined, batch: undefined });
  await simplify({ pageSize: 0 });
  await simplify({ elapsedSeconds: undefined });

  for (let size = 2 ** Math.floor(Math.log2(best.statements.length)); size >= 1; size /= 2) {
    for (let end = best.statements.length - 1; end > 0; end -= size) {
      await drop((statement, index) => index >= end - size && index < end && !isSchema(statement));
    }
  }
  replays = 0;
  await simplify({ timestamp: undefined });
  for (const optional of schema.filter(({ cql }) => !/^CREATE (TYPE|TABLE)/.test(cql)).reverse()) {
    await drop(({ cql }) => cql === optional.cql);
  }
  return best;
}
