import type { KeyspaceReply } from '../../gateway/http/routes/history.ts';
import type { StatusReply } from '../../gateway/http/routes/keyspaces.ts';
import type { UsageReply } from '../../gateway/http/routes/usage.ts';
import { OperatorError } from '../process/operator-error.ts';
import { readDevFile } from './dev-file.ts';

interface ClientSettings {
  readonly data: string;
  readonly url?: string;
  readonly token?: string;
  readonly json?: boolean;
}

export async function showStatus(settings: ClientSettings): Promise<void> {
  const reply = await call<StatusReply>(settings, 'GET', '/v1/status');
  if (settings.json) return printJson(reply);
  if (reply.shards.length === 0) return console.log('There are no keyspaces yet.');
  printTable([
    ['KEYSPACE', 'FIRST TOKEN', 'LAST TOKEN', 'STATE', 'NODE'],
    ...reply.shards.map((shard) => [shard.keyspace, shard.startToken, shard.endToken, shard.state, shard.node ?? '-']),
  ]);
}

export async function maintain(action: 'flush' | 'compact', named: string[], settings: ClientSettings): Promise<void> {
  for (const keyspace of named.length > 0 ? named : await allKeyspaces(settings)) {
    await call(settings, 'POST', `/v1/keyspaces/${encodeURIComponent(keyspace)}/${action}`);
    console.log(`${action === 'flush' ? 'Flushed' : 'Compacted'} ${keyspace}`);
  }
}

export async function branch(source: string, name: string, settings: ClientSettings & { at?: string }): Promise<void> {
  const path = `/v1/keyspaces/${encodeURIComponent(source)}/branches`;
  const reply = await call<KeyspaceReply>(settings, 'POST', path, { name, at: settings.at });
  if (settings.json) return printJson(reply);
  console.log(`Made ${name}, which holds ${source} as of ${reply.branchedFrom?.at}`);
}

export async function showUsage(settings: ClientSettings & { from?: string; to?: string }): Promise<void> {
  const query = new URLSearchParams();
  if (settings.from !== undefined) query.set('from', settings.from);
  if (settings.to !== undefined) query.set('to', settings.to);
  const reply = await call<UsageReply>(settings, 'GET', `/v1/usage?${query}`);
  if (settings.json) return printJson(reply);
  printTable([
    ['Period', `${reply.from} to ${reply.to}`],
    ['Read units', reply.readUnits.toLocaleString('en-US')],
    ['Write units', reply.writeUnits.toLocaleString('en-US')],
    ['Stored bytes', reply.storedBytes.toLocaleString('en-US')],
  ]);
}

async function allKeyspaces(settings: ClientSettings): Promise<Set<string>> {
  const { shards } = await call<StatusReply>(settings, 'GET', '/v1/status');
  return new Set(shards.map(({ keyspace }) => keyspace));
}

async function call<Reply>(settings: ClientSettings, method: string, path: string, body?: object): Promise<Reply> {
  const { url, token } = await serverOf(settings);
  const response = await fetch(`${url.replace(/\/+$/, '')}${path}`, {
    method,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
    redirect: 'error',
  }).catch((cause) => {
    throw new OperatorError(`No answer from ${url}. Start "ebbdb dev", or check --url and --token.`, { cause });
  });
  const reply = (await response.json().catch(() => null)) as (Reply & { error?: { message?: string } }) | null;
  if (response.ok && reply !== null) return reply;
  throw new OperatorError(
    reply?.error?.message ?? `${url} answered ${response.status}, and not as EbbDB. Check --url.`,
  );
}

/** The token in dev.json is sent only to the server in dev.json. */
async function serverOf({ data, url, token }: ClientSettings): Promise<{ url: string; token: string }> {
  if (url === undefined) {
    const dev = await readDevFile(data);
    return { url: dev.url, token: token ?? dev.token };
  }
  if (token === undefined) throw new OperatorError('--url needs a token too. Set EBBDB_TOKEN, or give --token.');
  return { url, token };
}

function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

function printTable(rows: string[][]): void {
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widths[column]));
    console.log(cells.join('  ').trimEnd());
  }
}
