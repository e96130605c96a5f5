import { ByteWriter } from '../../cql/bytes/byte-writer.ts';

const KEPT_BUFFERS = 16;
const KEPT_BUFFER_BYTES = 1024 * 1024;
const spare: ByteWriter[] = [];

/** An empty buffer for a result's rows. Reuse saves an allocation that costs a tenth of a point read. */
export function takeRows(): ByteWriter {
  return spare.pop() ?? new ByteWriter(1024);
}

/** Call it once the rows are copied out. A buffer that is never released is simply collected. */
export function releaseRows(rows: ByteWriter): void {
  if (spare.length === KEPT_BUFFERS || rows.bytes.length > KEPT_BUFFER_BYTES) return;
  rows.length = 0;
  spare.push(rows);
}
