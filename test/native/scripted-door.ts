import { onTestFinished } from 'vitest';
import { ByteWriter } from '../../cql/bytes/byte-writer.ts';
import type { Eventually } from '../../cql/eventually.ts';
import { NATIVE, type Value } from '../../cql/types/type.ts';
import type { Coordinator, Prepared, QueryOptions, Result } from '../../gateway/coordinator/contract.ts';
import { listenNative, type NativeListener, type NativeOptions } from '../../gateway/native/listener.ts';
import { TraceStore } from '../../gateway/native/traces.ts';
import { systemRuntime } from '../../infra/process/system-runtime.ts';

const columns = [{ keyspace: 'k', table: 't', name: 'v', type: NATIVE.blob }];
const plan = { kind: 'select', variables: columns, partitionKeyVariables: [], columns, warnings: [] };
const prepared: Prepared = { id: new Uint8Array(16), cql: '', plan };

export const VOID: Result = { kind: 'void', warnings: [], readUnits: 0, writeUnits: 0 };

export function oneValue(value: Value): Result {
  const rows = new ByteWriter();
  rows.value(value);
  return { ...VOID, kind: 'rows', columns, rowCount: 1, rows, pagingState: null };
}

/** A listener, for the current test, whose every statement does what the test says. By default it echoes a value. */
export async function scriptedDoor(
  run: (options: QueryOptions) => Eventually<Result> = ({ values }) => oneValue(values[0] ?? null),
  overrides: Partial<NativeOptions> = {},
): Promise<NativeListener & { errors: unknown[] }> {
  const coordinator: Coordinator = {
    plan: () => prepared,
    prepare: () => prepared,
    find: () => prepared,
    execute: (_session, _prepared, options) => run(options),
    batch: (_session, _type, _entries, options) => run(options),
    onSchemaEvent: () => () => {},
  };
  const errors: unknown[] = [];
  const listener = await listenNative({
    coordinator,
    authenticator: { tenantToken: () => ({ tenant: 't', role: 'owner', expiresAtMs: 1000 }) },
    anonymous: { tenant: 't', role: 'owner' },
    host: '127.0.0.1',
    port: 0,
    runtime: systemRuntime,
    traces: new TraceStore(),
    onError: (error) => errors.push(error),
    ...overrides,
  });
  onTestFinished(listener.close);
  return { ...listener, errors };
}
