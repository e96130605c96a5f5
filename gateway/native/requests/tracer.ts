import type { Trace } from '../../../cql/system/state.ts';
import { writeUuidTime } from '../../../cql/types/uuid.ts';
import type { Result } from '../../coordinator/contract.ts';
import { CONSISTENCY_LEVELS } from '../protocol.ts';
import type { Endpoints, Services } from '../services.ts';

const KEPT_STATEMENT_CHARACTERS = 1000;

/** Records the steps of one request whose client asked for a trace. Bound values are never kept. */
export class Tracer {
  private readonly startedAtMs: number;
  private readonly startedMonotonicMs: number;
  private readonly events: Trace['events'][number][] = [];
  private readonly parameters: Record<string, string> = {};
  private request = '';

  constructor(
    private readonly services: Services,
    private readonly tenant: string,
    private readonly endpoints: Endpoints,
  ) {
    this.startedAtMs = services.runtime.wallMs();
    this.startedMonotonicMs = services.runtime.monotonicMs();
  }

  describe(request: string, cql: string | null, consistency: number | null): void {
    this.request = request;
    // Copied through bytes, since a slice would keep the whole statement alive.
    if (cql !== null) this.parameters.query = Buffer.from(cql.slice(0, KEPT_STATEMENT_CHARACTERS)).toString();
    if (consistency !== null) this.parameters.consistency_level = CONSISTENCY_LEVELS[consistency];
    this.note('Decoded the request');
  }

  note(activity: string): void {
    const elapsedMicros = this.elapsedMicros();
    this.events.push({ id: this.timeuuid(elapsedMicros), activity, elapsedMicros });
  }

  /** Stores the trace, and returns its id. */
  finish(result: Result | null): Uint8Array {
    if (result?.kind === 'rows') this.note(`Read the result; rows: ${result.rowCount}`);
    if (result !== null) this.note(`Finished; read units: ${result.readUnits}, write units: ${result.writeUnits}`);
    const { endpoints, request, parameters, startedAtMs, events } = this;
    const id = this.timeuuid(0);
    this.services.traces.add(this.tenant, {
      id,
      client: endpoints.clientAddress,
      coordinator: endpoints.address,
      coordinatorPort: endpoints.port,
      request,
      parameters,
      startedAtMs,
      durationMicros: this.elapsedMicros(),
      events,
    });
    return id;
  }

  private elapsedMicros(): number {
    return Math.round((this.services.runtime.monotonicMs() - this.startedMonotonicMs) * 1000);
  }

  /** The number of events so far goes into the ticks, so that two in one microsecond keep their order. */
  private timeuuid(elapsedMicros: number): Uint8Array {
    const uuid = new Uint8Array(16);
    this.services.runtime.fillRandom(uuid);
    uuid[8] = 0x80 | (uuid[8] & 0x3f);
    writeUuidTime(uuid, this.startedAtMs, elapsedMicros * 10 + this.events.length);
    return uuid;
  }
}
