import { and, eq, isNull, ne } from 'drizzle-orm';
import { CqlError } from '../../cql/errors.ts';
import type { LogRoot } from '../../storage/collection/roots.ts';
import type { Sealer } from '../../storage/log/sealer.ts';
import type { IndexDatabase } from '../index/database.ts';
import { logs } from '../index/tables.ts';
import type { CatalogJournal } from './rows.ts';

type LogRow = typeof logs.$inferSelect;

/** This node's place in the catalog. One node runs at a time: the one that joined last. */
export class Membership {
  /** Resolves when this node learns that a later one has joined. */
  readonly superseded: Promise<void>;
  /** Resolves once this node is on record and its predecessors can acknowledge nothing more. */
  readonly joined: Promise<void>;
  private state: 'new' | 'current' | 'superseded' = 'new';
  private currentLog = '';
  private announceJoin = (_joining: Promise<void>): void => {};

  constructor(
    private readonly nodeId: string,
    private readonly journal: CatalogJournal,
    private readonly index: IndexDatabase,
    private readonly sealer: Sealer,
  ) {
    this.joined = new Promise((resolve) => {
      this.announceJoin = resolve;
    });
    this.superseded = new Promise((resolve) => {
      journal.onEntry(({ nodes = [] }) => {
        for (const { id } of nodes) {
          if (id === nodeId) {
            this.state = 'current';
          } else if (this.state === 'current') {
            this.state = 'superseded';
            resolve();
          }
        }
      });
    });
  }

  join(): Promise<void> {
    this.announceJoin(this.takeOver());
    return this.joined;
  }

  /** Every log that any node has had. Those that this one has given up are sealed first, so that they can be retired. */
  async logs(): Promise<LogRoot[]> {
    const givenUp = and(isNull(logs.sealedAtMs), eq(logs.nodeId, this.nodeId), ne(logs.id, this.currentLog));
    await this.seal(this.index.select().from(logs).where(givenUp).all());
    const rows = this.index.select().from(logs).all();
    return rows.map(({ id, sealedAtMs }) => ({ id, sealed: sealedAtMs !== null }));
  }

  refuseIfSuperseded(): void {
    if (this.state !== 'superseded') return;
    throw new CqlError('unavailable', 'Another process has taken over this database. Connect to that one.');
  }

  /** A predecessor cannot slip a log in after the takeover: its entry would follow ours, and be refused here. */
  async registerLog(id: string): Promise<void> {
    this.currentLog = id;
    await this.joined;
    await this.journal.commit(() => {
      this.refuseIfSuperseded();
      return { logs: [{ id, nodeId: this.nodeId, sealedAtMs: null }] };
    });
  }

  private async takeOver(): Promise<void> {
    let unsealed: LogRow[] = [];
    await this.journal.commit((startedAtMs) => {
      // Chosen here, since a moment later the list could hold the logs of a successor.
      const ofPredecessors = and(isNull(logs.sealedAtMs), ne(logs.nodeId, this.nodeId));
      unsealed = this.index.select().from(logs).where(ofPredecessors).all();
      return { nodes: [{ id: this.nodeId, startedAtMs }] };
    });
    await this.seal(unsealed);
  }

  private async seal(unsealed: readonly LogRow[]): Promise<void> {
    if (unsealed.length === 0) return;
    await Promise.all(unsealed.map(({ id }) => this.sealer.seal(id)));
    await this.journal.commit((sealedAtMs) => ({ logs: unsealed.map((log) => ({ ...log, sealedAtMs })) }));
  }
}
