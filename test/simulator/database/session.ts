import type { PlacedKeyspace } from '../../../compute/contract.ts';
import { decodeBigintAsNumber, decodeInt } from '../../../cql/types/scalars.ts';
import type { Result, RowsResult } from '../../../gateway/coordinator/contract.ts';
import { runSelect } from '../../../gateway/coordinator/read/select.ts';
import { releaseRows } from '../../../gateway/coordinator/row-buffers.ts';
import { runBatch, runWrite } from '../../../gateway/coordinator/write/write.ts';
import type { Node } from './node.ts';
import type { SharedSchema } from './schema.ts';

/** Each value is a number, where null and false are 0. A list's items come last, one after another. */
export type Row = readonly number[];

/** Runs a statement as the coordinator would, with a plan that was made once. */
export async function execute(
  node: Node,
  schema: SharedSchema,
  keyspace: PlacedKeyspace,
  cql: string,
  values: readonly Uint8Array[],
): Promise<Row[]> {
  const route = { compute: node.compute, environment: node.process, keyspace: () => keyspace };
  const options = { values, pageSize: 0, pagingState: null, timestamp: null, nowSeconds: null };
  const plan = schema.plan(cql);
  let result: Result;
  if (plan.kind === 'select') result = await runSelect(route, plan, options);
  else if (plan.kind === 'write') result = await runWrite(route, plan, options);
  else if (plan.kind === 'batch') result = await runBatch(route, plan, options);
  else throw new Error(`Not a read or a write: ${cql}`);
  return result.kind === 'rows' ? rowsOf(result) : [];
}

function rowsOf({ rows, rowCount, columns }: RowsResult): Row[] {
  const { bytes } = rows;
  const decoded: Row[] = [];
  for (let at = 0; decoded.length < rowCount; ) {
    const row: number[] = [];
    for (const { type } of columns) {
      const length = Math.max(0, decodeInt(bytes, at));
      at += 4;
      if (type.kind === 'list') for (let item = 8; item < length; item += 8) row.push(decodeInt(bytes, at + item));
      else if (length === 8) row.push(decodeBigintAsNumber(bytes, at));
      else row.push(length === 0 ? 0 : bytes.readIntBE(at, length));
      at += length;
    }
    decoded.push(row);
  }
  releaseRows(rows);
  return decoded;
}
