import { createHash } from 'node:crypto';
import { ByteWriter } from '../../../cql/bytes/byte-writer.ts';
import type { ColumnSpec, PlanBase } from '../../../cql/plan/plan.ts';
import { ID_BYTES, NEWEST_VERSION } from '../protocol.ts';
import type { Exchange } from '../requests/exchange.ts';
import { writeShortBytes, writeString } from './notation.ts';
import { writeType } from './types.ts';

const FLAG = { oneTable: 0x01, morePages: 0x02, omitted: 0x04, changed: 0x08 } as const;

type Columns = readonly ColumnSpec[];

/** The encodings of one array of columns, each made when it is first needed. */
class Metadata {
  readonly tableFlag: number;
  private readonly specsByVersion: Uint8Array[] = [];
  private digest: Buffer | null = null;

  constructor(private readonly columns: Columns) {
    const [first] = columns;
    const oneTable = columns.every(({ keyspace, table }) => keyspace === first.keyspace && table === first.table);
    this.tableFlag = oneTable && columns.length > 0 ? FLAG.oneTable : 0;
  }

  specs(version: number): Uint8Array {
    this.specsByVersion[version] ??= this.encode(version);
    return this.specsByVersion[version];
  }

  id(): Buffer {
    this.digest ??= createHash('sha256').update(this.specs(NEWEST_VERSION)).digest().subarray(0, ID_BYTES);
    return this.digest;
  }

  hasId(other: Uint8Array): boolean {
    const id = this.id();
    for (let index = 0; index < ID_BYTES; index++) if (id[index] !== other[index]) return false;
    return other.length === ID_BYTES;
  }

  private encode(version: number): Uint8Array {
    const out = new ByteWriter();
    this.columns.forEach((column, index) => {
      if (index === 0 || this.tableFlag === 0) {
        writeString(out, column.keyspace);
        writeString(out, column.table);
      }
      writeString(out, column.name);
      writeType(out, column.type, version);
    });
    return out.peek();
  }
}

const encoded = new WeakMap<Columns, Metadata>();

function metadataOf(columns: Columns): Metadata {
  let metadata = encoded.get(columns);
  if (metadata === undefined) {
    metadata = new Metadata(columns);
    encoded.set(columns, metadata);
  }
  return metadata;
}

/** Equal for equal columns, on every gateway. */
export function metadataId(columns: Columns): Buffer {
  return metadataOf(columns).id();
}

/** What stands before the rows of a result. Columns are left out only if the client is known to hold these very ones. */
export function writeRowsMetadata(
  out: ByteWriter,
  columns: Columns,
  pagingState: Uint8Array | null,
  exchange: Exchange,
  version: number,
): void {
  const claimedId = exchange.metadataId;
  const changed = claimedId !== null && !metadataOf(columns).hasId(claimedId);
  const omitted = exchange.skipMetadata && (claimedId === null ? exchange.heldColumns?.has(columns) : !changed);
  const metadata = omitted ? null : metadataOf(columns);
  const flags = metadata === null ? FLAG.omitted : metadata.tableFlag;
  out.int(flags | (changed ? FLAG.changed : 0) | (pagingState === null ? 0 : FLAG.morePages));
  out.int(columns.length);
  if (pagingState !== null) out.value(pagingState);
  if (changed) writeShortBytes(out, metadataId(columns));
  if (metadata !== null) out.raw(metadata.specs(version));
}

/** The markers and the result columns of a prepared statement. */
export function writePlanMetadata(out: ByteWriter, plan: PlanBase, version: number): void {
  const variables = metadataOf(plan.variables);
  const columns = metadataOf(plan.columns);
  if (version >= 5) writeShortBytes(out, columns.id());
  out.int(variables.tableFlag);
  out.int(plan.variables.length);
  if (version >= 4) {
    out.int(plan.partitionKeyVariables.length);
    for (const index of plan.partitionKeyVariables) out.short(index);
  }
  out.raw(variables.specs(version));
  out.int(plan.columns.length === 0 ? FLAG.omitted : columns.tableFlag);
  out.int(plan.columns.length);
  out.raw(columns.specs(version));
}
