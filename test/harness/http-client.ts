export interface CqlReply {
  readonly columns: { name: string; type: string; key?: string }[];
  readonly rows: Record<string, unknown>[];
  readonly pageState: string | null;
  readonly warnings: string[];
  readonly usage: { readUnits: number; writeUnits: number };
}

export interface QueryOptions {
  readonly keyspace?: string;
  readonly pageSize?: number;
  readonly pageState?: string | null;
}

export class HttpFailure extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Each call gives the JSON of a 200, and throws an HttpFailure for any other status. */
export interface HttpClient {
  request<Reply = unknown>(method: string, path: string, body?: unknown, token?: string): Promise<Reply>;
  query(cql: string, params?: unknown[] | Record<string, unknown>, options?: QueryOptions): Promise<CqlReply>;
  flush(keyspace: string): Promise<void>;
  compact(keyspace: string): Promise<void>;
}

export function httpClient(url: string, defaultToken: string): HttpClient {
  async function request<Reply>(method: string, path: string, body?: unknown, token = defaultToken): Promise<Reply> {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(`${url}${path}`, { method, headers, body: JSON.stringify(body) });
    const reply = await response.json();
    if (response.ok) return reply as Reply;
    const { code, message } = (reply as { error: { code: string; message: string } }).error;
    throw new HttpFailure(response.status, code, message);
  }

  return {
    request,
    query: (cql, params, options) => request('POST', '/v1/cql', { cql, params, ...options }),
    flush: (keyspace) => request('POST', `/v1/keyspaces/${encodeURIComponent(keyspace)}/flush`),
    compact: (keyspace) => request('POST', `/v1/keyspaces/${encodeURIComponent(keyspace)}/compact`),
  };
}
