import { type Int64, readInt32 } from '../bytes/int64.ts';
import { invalid } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { RowKey } from '../restrictions/write-keys.ts';
import type { Slice } from '../rows/source.ts';
import type { Bindings } from '../terms/term.ts';
import { evaluateOperands } from './operands.ts';
import type { BoundWrite, WritePlan } from './plan.ts';
import { bindTimestamp, bindTtl } from './using.ts';

const WRITE_UNIT_BYTES = 1024;
/** What a cell with no value is taken to weigh, so that the size limit bounds the number of cells too. */
const CELL_OVERHEAD_BYTES = 8;
const ELEMENT_OVERHEAD_BYTES = 64;
const NO_CLUSTERING: readonly (RowKey | null)[] = [null];
const NO_SLICES: readonly Slice[] = [];

/** All that one request writes. Units are counted here, so they do not depend on how the rows fall into shards. */
export class BoundWrites {
  readonly writes: BoundWrite[] = [];
  writeUnits = 0;
  private sizeBytes = 0;

  constructor(readonly conditional: boolean) {}

  /** `defaultTimestamp` is that of the batch or the client. */
  add(plan: WritePlan, bindings: Bindings, defaultTimestamp: Int64 | null): void {
    // The shard stamps counters and conditional writes itself, so that they land after what it read.
    const stampedByShard = plan.counter || this.conditional;
    const timestamp = stampedByShard ? null : bindTimestamp(plan.timestamp, bindings, defaultTimestamp);
    const ttlSeconds = bindTtl(plan.ttl, bindings, plan.table);
    const values = plan.document === null ? bindings : plan.document(bindings);
    const partitions = plan.keys.partitionKeys(values);
    const clusterings = plan.target === 'row' ? plan.keys.clusterings(values) : NO_CLUSTERING;
    const slices = plan.target === 'range' ? plan.keys.slices(values) : NO_SLICES;
    const operands = evaluateOperands(plan.operands, values);
    if (plan.target === 'range' && slices.length === 0) return;
    if (this.writes.length + partitions.length * clusterings.length > LIMITS.keyCombinations) {
      throw invalid(`One request may write to ${LIMITS.keyCombinations} rows at most. Split it into several.`);
    }

    let valueBytes = 0;
    let overheadBytes = (plan.regularOperations.length + plan.staticOperations.length) * CELL_OVERHEAD_BYTES;
    for (let slot = 0; slot < plan.writtenOperands; slot++) {
      const value = operands[slot];
      if (!value?.length) continue;
      valueBytes += value.length;
      if (plan.operands[slot].hasElements) overheadBytes += readInt32(value, 0) * ELEMENT_OVERHEAD_BYTES;
    }
    for (const { start, end } of slices) valueBytes += start.length + end.length;

    let bytes = 0;
    let units = 0;
    for (const partition of partitions) {
      for (const clustering of clusterings) {
        bytes += partition.key.length + (clustering === null ? 0 : clustering.key.length) + valueBytes;
        const writeUnits = Math.ceil(bytes / WRITE_UNIT_BYTES) - units;
        units += writeUnits;
        this.writes.push({ plan, partition, clustering, slices, operands, timestamp, ttlSeconds, writeUnits });
      }
    }
    this.writeUnits += units;

    this.sizeBytes += bytes + overheadBytes * partitions.length * clusterings.length;
    if (this.sizeBytes > LIMITS.requestBytes) {
      throw invalid(
        `One request may write ${LIMITS.requestBytes / 2 ** 20} MiB at most, counting ${ELEMENT_OVERHEAD_BYTES} bytes for each element. Split it into several.`,
      );
    }
  }
}

export function writeUnitsOf(writes: readonly BoundWrite[]): number {
  let units = 0;
  for (const write of writes) units += write.writeUnits;
  return units;
}
