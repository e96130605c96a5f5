import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { type HttpClient, HttpFailure } from '../../harness/http-client.ts';

const CLIENTS_OF_EACH_KIND = 3;
/** The partitions that one logged batch writes: enough to span shards. */
const BATCH_PARTS = ['a', 'b', 'c', 'd'];
const SCHEMA = [
  "CREATE KEYSPACE audit WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
  'CREATE TABLE audit.rows (id int PRIMARY KEY, body text)',
  'CREATE TABLE audit.counters (id int PRIMARY KEY, total counter)',
  'CREATE TABLE audit.lists (id int PRIMARY KEY, items list<int>)',
  'CREATE TABLE audit.batches (id int, part text, PRIMARY KEY ((id, part)))',
];

export interface Server extends HttpClient {
  readonly adminToken: string;
}

/** What clients know of a set of numbers. Once a read has settled a doubt, it must stay settled. */
class Knowledge {
  present = new Set<number>();
  readonly doubtful = new Set<number>();

  async change(id: number, present: boolean, request: () => Promise<unknown>): Promise<void> {
    const wasPresent = this.present.delete(id);
    this.doubtful.add(id);
    try {
      await request();
      this.settle(id, present);
    } catch (error) {
      if (isRefusal(error)) this.settle(id, wasPresent);
      throw error;
    }
  }

  check(what: string, found: readonly number[]): void {
    const sure = found.filter((id) => !this.doubtful.has(id));
    const seen = new Set(found);
    const lost = [...this.present].filter((id) => !seen.has(id));
    const invented = sure.filter((id) => !this.present.has(id));
    const repeated = found.length - seen.size;
    expect({ lost, invented, repeated }, what).toEqual({ lost: [], invented: [], repeated: 0 });
    this.present = seen;
    this.doubtful.clear();
  }

  private settle(id: number, present: boolean): void {
    this.doubtful.delete(id);
    if (present) this.present.add(id);
  }
}

/** Clients that write until their server fails them, and remember what a later server must and must not have. */
export class Audit {
  private acknowledged = 0;
  private readonly failures: unknown[] = [];
  private nextId = 0;
  private readonly rows = new Knowledge();
  private readonly listItems = new Knowledge();
  private readonly batches = new Knowledge();
  private readonly tables = new Knowledge();
  private readonly count = { least: 0, most: 0 };
  private readonly tokens: string[] = [];

  async createSchema(server: Server): Promise<void> {
    for (const statement of SCHEMA) await server.query(statement);
  }

  /** Runs every client until its first failure, and gives those failures. */
  async load(server: Server): Promise<unknown[]> {
    const writers = [this.insert, this.insertAndDelete, this.increment, this.appendToList, this.writeBatch];
    const clients = [...writers.flatMap((writer) => Array(CLIENTS_OF_EACH_KIND).fill(writer)), this.administer];
    await Promise.all(
      clients.map(async (step: (server: Server, id: number) => Promise<void>) => {
        try {
          for (; ; this.acknowledged++) await step.call(this, server, this.nextId++);
        } catch (error) {
          this.failures.push(error);
        }
      }),
    );
    return this.failures.splice(0);
  }

  /** Resolves once the clients have had this many more acknowledgements. Until then, a client's failure is an error. */
  async progress(steps: number): Promise<void> {
    const goal = this.acknowledged + steps;
    while (this.acknowledged < goal && this.failures.length === 0) await setTimeout(2);
    if (this.failures.length > 0) throw this.failures[0];
  }

  /** A table and a token that every later server must know. */
  async changeCatalog(server: Server): Promise<void> {
    const id = this.nextId++;
    await this.tables.change(id, true, () => server.query(`CREATE TABLE audit.t${id} (id int PRIMARY KEY)`));
    const path = '/v1/admin/tenants/dev/tokens';
    this.tokens.push(
      (await server.request<{ token: string }>('POST', path, { role: 'owner' }, server.adminToken)).token,
    );
  }

  async check(server: Server): Promise<void> {
    const rows = await readAll<{ id: number; body: string }>(server, 'SELECT id, body FROM audit.rows');
    this.rows.check('rows', idsOf(rows));
    expect(rows.filter(({ id, body }) => body !== bodyOf(id))).toEqual([]);

    const lists = await readAll<{ items: number[] }>(server, 'SELECT items FROM audit.lists');
    this.listItems.check(
      'list items',
      lists.flatMap(({ items }) => items),
    );

    const parts = idsOf(await readAll(server, 'SELECT id FROM audit.batches'));
    const batches = [...new Set(parts)];
    this.batches.check('batches', batches);
    expect(parts.length, 'parts of logged batches').toBe(batches.length * BATCH_PARTS.length);

    const [{ total }] = await readAll<{ total: string }>(server, 'SELECT sum(total) AS total FROM audit.counters');
    expect(Number(total), 'counters').toBeGreaterThanOrEqual(this.count.least);
    expect(Number(total), 'counters').toBeLessThanOrEqual(this.count.most);
    this.count.least = this.count.most = Number(total);

    const tablesQuery = "SELECT table_name AS name FROM system_schema.tables WHERE keyspace_name = 'audit'";
    const names = (await readAll<{ name: string }>(server, tablesQuery)).map(({ name }) => name);
    this.tables.check(
      'tables',
      names.filter((name) => /^t\d/.test(name)).map((name) => Number(name.slice(1))),
    );
    await Promise.all(this.tokens.map((token) => server.request('GET', '/v1/status', undefined, token)));
  }

  private insert(server: Server, id: number): Promise<void> {
    return this.rows.change(id, true, () =>
      server.query('INSERT INTO audit.rows (id, body) VALUES (?, ?)', [id, bodyOf(id)]),
    );
  }

  private async insertAndDelete(server: Server, id: number): Promise<void> {
    await this.insert(server, id);
    await this.rows.change(id, false, () => server.query('DELETE FROM audit.rows WHERE id = ?', [id]));
  }

  private async increment(server: Server, id: number): Promise<void> {
    this.count.most++;
    try {
      await server.query('UPDATE audit.counters SET total = total + 1 WHERE id = ?', [id % 8]);
      this.count.least++;
    } catch (error) {
      if (isRefusal(error)) this.count.most--;
      throw error;
    }
  }

  private appendToList(server: Server, id: number): Promise<void> {
    return this.listItems.change(id, true, () =>
      server.query('UPDATE audit.lists SET items = items + ? WHERE id = ?', [[id], id % 8]),
    );
  }

  private writeBatch(server: Server, id: number): Promise<void> {
    const cql = 'INSERT INTO audit.batches (id, part) VALUES (?, ?)';
    const statements = BATCH_PARTS.map((part) => ({ cql, params: [id, part] }));
    return this.batches.change(id, true, () => server.request('POST', '/v1/batch', { statements, type: 'logged' }));
  }

  /** Keeps a flush or a compaction under way, so that crashes fall inside them too. */
  private administer(server: Server, id: number): Promise<void> {
    return id % 4 === 0 ? server.compact('audit') : server.flush('audit');
  }
}

/** Whether the server has said that it did nothing. */
function isRefusal(error: unknown): boolean {
  return error instanceof HttpFailure && (error.code === 'unavailable' || error.code === 'overloaded');
}

function bodyOf(id: number): string {
  return `row ${id} `.repeat(1 + (id % 100));
}

function idsOf(rows: readonly { id: number }[]): number[] {
  return rows.map(({ id }) => id);
}

async function readAll<Row = { id: number }>(server: Server, cql: string): Promise<Row[]> {
  const rows: unknown[] = [];
  let pageState: string | null = null;
  do {
    const page = await server.query(cql, [], { pageState });
    rows.push(...page.rows);
    pageState = page.pageState;
  } while (pageState !== null);
  return rows as Row[];
}
