import type { Compute, PlacedKeyspace } from '../../compute/contract.ts';
import type { BranchRequest } from '../../control-plane/contract.ts';
import type { ByteWriter } from '../../cql/bytes/byte-writer.ts';
import type { Int64 } from '../../cql/bytes/int64.ts';
import type { Eventually } from '../../cql/eventually.ts';
import type { ColumnSpec, Environment, PlanBase } from '../../cql/plan/plan.ts';
import type { SchemaEvent } from '../../cql/schema/model.ts';
import type { BoundValue } from '../../cql/types/type.ts';

export interface Principal {
  readonly tenant: string;
  readonly role: string;
}

/** Who asks: one connection, or one HTTP request. */
export interface Session extends Principal {
  /** The door sets it when a result says so. */
  keyspace: string | null;
  /** Where the client reached us, for `system.local`. */
  readonly address: string;
  readonly port: number;
}

export interface Prepared {
  /** 16 bytes, the same on every gateway. */
  readonly id: Uint8Array;
  readonly cql: string;
  readonly plan: PlanBase;
}

export interface QueryOptions {
  /** One for each of the plan's variables, not yet validated. The bytes never change. */
  readonly values: readonly BoundValue[];
  /** 0 is no paging. */
  readonly pageSize: number;
  readonly pagingState: Uint8Array | null;
  /** The client's timestamp for writes that state none. */
  readonly timestamp: Int64 | null;
  /** Protocol 5 lets a client say what time it is. */
  readonly nowSeconds: number | null;
}

export type BatchType = 'logged' | 'unlogged' | 'counter';

export interface BatchEntry {
  readonly prepared: Prepared;
  readonly values: readonly BoundValue[];
}

interface Outcome {
  readonly warnings: readonly string[];
  readonly readUnits: number;
  readonly writeUnits: number;
}

export interface RowsResult extends Outcome {
  readonly kind: 'rows';
  /** The plan's own array whenever it has one, so a door can cache its encoding by identity. */
  readonly columns: readonly ColumnSpec[];
  readonly rowCount: number;
  /** Each value of each row behind its length, as in the native protocol. The door gives it to `releaseRows`. */
  readonly rows: ByteWriter;
  readonly pagingState: Uint8Array | null;
}

export type Result =
  | RowsResult
  | (Outcome & { readonly kind: 'void' })
  | (Outcome & { readonly kind: 'keyspace'; readonly keyspace: string })
  | (Outcome & { readonly kind: 'schema'; readonly event: SchemaEvent });

/** The one engine behind both doors. It throws or rejects with a CqlError; anything else is a bug. */
export interface Coordinator {
  /** Parses and plans, or finds the plan in a cache. `keyspace` is that of names that give none. */
  plan(session: Session, cql: string, keyspace: string | null): Eventually<Prepared>;
  /** As `plan`, and keeps the statement for `find`. */
  prepare(session: Session, cql: string, keyspace: string | null): Eventually<Prepared>;
  /** The tenant's statement with the 16-byte id at `offset`, planned for today's schema. Throws `unprepared`. */
  find(session: Session, bytes: DataView, offset: number): Prepared;
  execute(session: Session, prepared: Prepared, options: QueryOptions): Eventually<Result>;
  /** `options.values` is not used. */
  batch(session: Session, type: BatchType, entries: readonly BatchEntry[], options: QueryOptions): Eventually<Result>;
  /** Returns the way to unsubscribe. */
  onSchemaEvent(tenant: string, listener: (event: SchemaEvent) => void): () => void;
}

/** Makes branches, and tells the tenant's drivers of them. */
export interface Brancher {
  branch(request: BranchRequest): Promise<PlacedKeyspace>;
}

/** What running a read or a write needs besides its plan. */
export interface Route {
  readonly compute: Compute;
  readonly environment: Environment;
  /** Each keyspace that the plan names, as it was planned with. */
  keyspace(name: string): PlacedKeyspace;
}
