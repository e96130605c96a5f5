import cassandra from 'cassandra-driver';
import { type DriverType, Encoder, fromDriverType } from '../values/driver-types.ts';
import { literalFromBytes } from '../values/from-bytes.ts';
import { type Answer, type Door, ERROR_CODES, type Request, usedKeyspace } from './door.ts';

// The driver's values lose what scripts check (empty against null, columns of one name), so keep the bytes that it
// decodes, under the type object of the column that they came in.
const cellsOfColumn = new WeakMap<DriverType, (Buffer | null)[]>();
const decode = Encoder.prototype.decode;
Encoder.prototype.decode = function (bytes: Buffer | null, type: DriverType): unknown {
  if (!cellsOfColumn.has(type)) cellsOfColumn.set(type, []);
  cellsOfColumn.get(type)?.push(bytes && Buffer.from(bytes));
  return decode.call(this, bytes, type);
};

/** The native protocol, through the stock Node driver. */
export class DriverDoor implements Door {
  private readonly client: cassandra.Client;

  constructor(port: number) {
    this.client = new cassandra.Client({
      contactPoints: [`127.0.0.1:${port}`],
      localDataCenter: 'datacenter1',
      protocolOptions: { maxVersion: 4 },
      socketOptions: { readTimeout: 60_000 },
      isMetadataSyncEnabled: false,
    });
  }

  async send(request: Request): Promise<Answer> {
    try {
      if (request.keyspace !== null && request.keyspace !== this.client.keyspace) await this.use(request.keyspace);
      return await this.readPages(request);
    } catch (thrown) {
      const error = thrown instanceof cassandra.errors.NoHostAvailableError ? firstCause(thrown) : thrown;
      if (!(error instanceof cassandra.errors.ResponseError)) throw error;
      return { kind: 'error', code: ERROR_CODES[error.code], message: error.message };
    }
  }

  close(): Promise<void> {
    return this.client.shutdown();
  }

  private async use(keyspace: string): Promise<void> {
    // A case may drop its own keyspace and go on with qualified names.
    await this.client.execute(`USE "${keyspace}"`).catch(() => this.client.execute('USE system'));
  }

  private async readPages({ cql, pageSize, prepare }: Request): Promise<Answer> {
    const rows: string[][] = [];
    for (let pageState: string | undefined; ; ) {
      const result = await this.client.execute(cql, [], { prepare, fetchSize: pageSize, pageState });
      if (!result.columns) return { kind: 'done', keyspace: usedKeyspace(cql) };
      const columns = result.columns.map(({ name, type }) => ({ name, type: fromDriverType(type) }));
      const cells = result.columns.map(({ type }) => cellsOfColumn.get(type)?.splice(0) ?? []);
      for (let row = 0; row < result.rowLength; row++) {
        rows.push(columns.map(({ type }, column) => literalFromBytes(cells[column][row], type)));
      }
      if (!result.pageState) return { kind: 'rows', columns, rows };
      pageState = result.pageState;
    }
  }
}

function firstCause(error: cassandra.errors.NoHostAvailableError): unknown {
  return Object.values(error.innerErrors ?? {})[0] ?? error;
}
