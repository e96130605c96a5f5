import { z } from '@hono/zod-openapi';
import { CqlError } from '../../../cql/errors.ts';
import type { BoundValue } from '../../../cql/types/type.ts';
import type { BatchEntry, Coordinator, Principal, QueryOptions, Session } from '../../coordinator/contract.ts';
import type { Api } from '../api.ts';
import { readBody } from '../body.ts';
import { type Params, valuesOf } from '../params.ts';
import { resultResponse } from '../result.ts';

/** What `system.local` tells an HTTP client about the CQL port. */
export type NativeAddress = Pick<Session, 'address' | 'port'>;

/** As in the stock drivers. */
const DEFAULT_PAGE_SIZE = 5000;
/** As much as the native protocol can carry. */
const MAX_PAGE_SIZE = 2 ** 31 - 1;
const MAX_BATCH_STATEMENTS = 65_535;

const statement = {
  cql: z.string().openapi({ example: 'SELECT name FROM students WHERE department = ?' }),
  params: z
    .custom<Params>((params) => Array.isArray(params) || params instanceof Map, 'expected an array or an object')
    .nullish()
    .openapi({
      type: ['array', 'object', 'null'],
      items: {},
      description: 'One value for each bind marker, in order or by name',
    }),
};
const keyspace = z.string().nullish().openapi({ description: 'The keyspace of names that give none' });

const CqlRequest = z
  .strictObject({
    ...statement,
    keyspace,
    pageSize: z
      .int()
      .min(0)
      .max(MAX_PAGE_SIZE)
      .nullish()
      .openapi({ default: DEFAULT_PAGE_SIZE, description: '0 turns paging off' }),
    pageState: z.base64url('expected the "pageState" of the previous page, unchanged').nullish(),
  })
  .openapi('CqlRequest');

const BatchRequest = z
  .strictObject({
    statements: z.array(z.strictObject(statement)).max(MAX_BATCH_STATEMENTS),
    type: z.enum(['logged', 'unlogged', 'counter']).default('logged'),
    keyspace,
  })
  .openapi('BatchRequest');

const CqlReply = z
  .object({
    columns: z.array(
      z.object({
        name: z.string(),
        type: z.string(),
        key: z.string().optional().openapi({ description: 'Its key in rows, if an earlier column has its name' }),
      }),
    ),
    rows: z.array(z.record(z.string(), z.unknown())),
    pageState: z.string().nullable().openapi({ description: 'Send it back for the next page; null after the last' }),
    warnings: z.array(z.string()),
    usage: z.object({ readUnits: z.int(), writeUnits: z.int() }),
  })
  .openapi('CqlReply');

export function addStatementRoutes(api: Api, coordinator: Coordinator, native: NativeAddress): void {
  const sessionOf = ({ tenant, role }: Principal, keyspace: string | null): Session => ({
    tenant,
    role,
    keyspace,
    address: native.address,
    port: native.port,
  });

  api.forTenant(
    { method: 'post', path: '/v1/cql', summary: 'Run one statement', body: CqlRequest, reply: CqlReply },
    async ({ req }, caller) => {
      const { cql, params, keyspace, pageSize, pageState } = await readBody(req, CqlRequest);
      const session = sessionOf(caller, keyspace ?? null);
      const prepared = await coordinator.plan(session, cql, session.keyspace);
      const values = valuesOf(prepared.plan.variables, params ?? []);
      const pagingState = pageState ? Buffer.from(pageState, 'base64url') : null;
      const options = queryOptions(values, pageSize ?? DEFAULT_PAGE_SIZE, pagingState);
      return resultResponse(await coordinator.execute(session, prepared, options));
    },
  );

  api.forTenant(
    { method: 'post', path: '/v1/batch', summary: 'Run writes as one batch', body: BatchRequest, reply: CqlReply },
    async ({ req }, caller) => {
      const { statements, type, keyspace } = await readBody(req, BatchRequest);
      const session = sessionOf(caller, keyspace ?? null);
      const entries: BatchEntry[] = [];
      for (const { cql, params } of statements) {
        try {
          const prepared = await coordinator.plan(session, cql, session.keyspace);
          entries.push({ prepared, values: valuesOf(prepared.plan.variables, params ?? []) });
        } catch (error) {
          if (!(error instanceof CqlError)) throw error;
          throw new CqlError(error.code, `Statement ${entries.length + 1}: ${error.message}`, error.details);
        }
      }
      return resultResponse(await coordinator.batch(session, type, entries, queryOptions([], 0, null)));
    },
  );
}

function queryOptions(values: readonly BoundValue[], pageSize: number, pagingState: Uint8Array | null): QueryOptions {
  return { values, pageSize, pagingState, timestamp: null, nowSeconds: null };
}
