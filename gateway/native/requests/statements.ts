import { CqlError } from '../../../cql/errors.ts';
import { andThen, type Eventually } from '../../../cql/eventually.ts';
import type { BoundValue } from '../../../cql/types/type.ts';
import type { BatchEntry, BatchType, Coordinator, Prepared, Result, Session } from '../../coordinator/contract.ts';
import type { BodyReader } from '../framing/body-reader.ts';
import { ID_BYTES, protocolError } from '../protocol.ts';
import type { Exchange, Reply } from './exchange.ts';
import type { MetadataHistory } from './metadata-history.ts';
import { orderValues, type Parameters, readParameters, readValues } from './parameters.ts';

const BATCH_TYPES: readonly BatchType[] = ['logged', 'unlogged', 'counter'];
const PREPARE_HAS_KEYSPACE = 0x01;

interface BatchPart {
  readonly statement: string | Prepared;
  readonly values: readonly BoundValue[];
}

/** QUERY, PREPARE, EXECUTE and BATCH, for one connection that has logged in. */
export class Statements {
  /** Null once the client has shown that it kept statements, and so metadata, from a time that we know nothing of. */
  private heldColumns: WeakSet<object> | null = new WeakSet();

  constructor(
    private readonly coordinator: Coordinator,
    private readonly history: MetadataHistory,
    readonly session: Session,
    private readonly version: number,
  ) {}

  query(body: BodyReader, exchange: Exchange): Eventually<Result> {
    const cql = body.longString();
    const parameters = readParameters(body, this.version, exchange);
    exchange.tracer?.describe('Execute CQL3 query', cql, exchange.consistency);
    const planned = this.coordinator.plan(this.session, cql, parameters.keyspace ?? this.session.keyspace);
    return andThen(planned, (prepared) => this.run(prepared, parameters, exchange));
  }

  prepare(body: BodyReader, exchange: Exchange): Eventually<Reply> {
    const { session } = this;
    const cql = body.longString();
    const keyspace = this.version >= 5 && body.int() & PREPARE_HAS_KEYSPACE ? body.string() : session.keyspace;
    exchange.tracer?.describe('Preparing CQL3 query', cql, null);
    return andThen(this.coordinator.prepare(session, cql, keyspace), (prepared): Reply => {
      if (this.history.give(session.tenant, prepared)) this.heldColumns?.add(prepared.plan.columns);
      return { kind: 'prepared', prepared };
    });
  }

  execute(body: BodyReader, exchange: Exchange): Eventually<Result> {
    const prepared = this.find(body);
    const metadataId = this.version >= 5 ? body.raw(body.short()) : null;
    const parameters = readParameters(body, this.version, exchange);
    if (metadataId === null) exchange.heldColumns = this.heldColumns;
    else if (prepared.plan.columns.length > 0) exchange.metadataId = metadataId;
    exchange.tracer?.describe('Execute CQL3 prepared query', prepared.cql, exchange.consistency);
    return this.run(prepared, parameters, exchange);
  }

  batch(body: BodyReader, exchange: Exchange): Eventually<Result> {
    const type = BATCH_TYPES[body.byte()];
    if (type === undefined) throw protocolError('The type of a BATCH is 0 (logged), 1 (unlogged) or 2 (counter)');
    const parts = body.list(() => this.readBatchPart(body));
    const parameters = readParameters(body, this.version, exchange);
    exchange.mayRead = false;
    exchange.tracer?.describe('Execute batch of CQL3 queries', null, exchange.consistency);
    return andThen(this.planBatch(parts, parameters.keyspace ?? this.session.keyspace, []), (entries) => {
      exchange.tracer?.note(`Planned ${entries.length} statements`);
      return this.coordinator.batch(this.session, type, entries, parameters);
    });
  }

  private run(prepared: Prepared, parameters: Parameters, exchange: Exchange): Eventually<Result> {
    exchange.tracer?.note('Planned the statement');
    exchange.mayRead = prepared.plan.columns.length > 0;
    return this.coordinator.execute(this.session, prepared, orderValues(parameters, prepared.plan.variables));
  }

  private find(body: BodyReader): Prepared {
    const length = body.short();
    try {
      if (length === ID_BYTES) return this.coordinator.find(this.session, body.view, body.skip(ID_BYTES));
      throw new CqlError('unprepared', 'No statement has this id: prepare it again', { statementId: body.raw(length) });
    } catch (error) {
      if (error instanceof CqlError && error.code === 'unprepared') this.heldColumns = null;
      throw error;
    }
  }

  private readBatchPart(body: BodyReader): BatchPart {
    const kind = body.byte();
    if (kind > 1) throw protocolError('A statement in a BATCH is of kind 0 (text) or 1 (prepared)');
    const statement = kind === 0 ? body.longString() : this.find(body);
    return { statement, values: readValues(body, this.version) };
  }

  /** Goes on from the parts that already have entries. */
  private planBatch(parts: BatchPart[], keyspace: string | null, entries: BatchEntry[]): Eventually<BatchEntry[]> {
    while (entries.length < parts.length) {
      const { statement, values } = parts[entries.length];
      const planned =
        typeof statement === 'string' ? this.coordinator.plan(this.session, statement, keyspace) : statement;
      if (planned instanceof Promise) {
        return planned.then((prepared) => {
          entries.push({ prepared, values });
          return this.planBatch(parts, keyspace, entries);
        });
      }
      entries.push({ prepared: planned, values });
    }
    return entries;
  }
}
