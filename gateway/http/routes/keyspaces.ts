import { z } from '@hono/zod-openapi';
import type { Compute, PlacedKeyspace } from '../../../compute/contract.ts';
import type { ControlPlane } from '../../../control-plane/contract.ts';
import { int64ToBigInt } from '../../../cql/bytes/int64.ts';
import { retryStale } from '../../coordinator/retry.ts';
import type { Api } from '../api.ts';
import { RequestError } from '../errors.ts';

const MAINTENANCE = {
  flush: "Write the keyspace's memtables to the store",
  compact: "Merge the keyspace's SSTables",
} as const;

const StatusReply = z
  .object({
    shards: z.array(
      z.object({
        keyspace: z.string(),
        startToken: z.string().openapi({ description: 'The first token of the shard' }),
        endToken: z.string().openapi({ description: 'The last token of the shard' }),
        node: z.string().nullable(),
        state: z.enum(['serving', 'sleeping', 'moving']),
      }),
    ),
  })
  .openapi('Status');

export type StatusReply = z.infer<typeof StatusReply>;

export async function keyspaceNamed(controlPlane: ControlPlane, tenant: string, name: string): Promise<PlacedKeyspace> {
  if (controlPlane.tenant(tenant)?.keyspace(name) === undefined) await controlPlane.refresh();
  const keyspace = controlPlane.tenant(tenant)?.keyspace(name);
  if (keyspace !== undefined) return keyspace;
  throw new RequestError('not_found', `You have no keyspace "${name}". Case matters; /v1/status lists the names.`);
}

export function addKeyspaceRoutes(api: Api, controlPlane: ControlPlane, compute: Compute): void {
  for (const action of ['flush', 'compact'] as const) {
    const path = `/v1/keyspaces/{name}/${action}`;
    const params = z.object({ name: z.string() });
    const reply = z.object({ keyspace: z.string() });
    api.forTenant(
      { method: 'post', path, summary: MAINTENANCE[action], params, reply },
      async (context, { tenant }) => {
        const { name } = context.req.param();
        await retryStale(controlPlane, async () => compute[action](await keyspaceNamed(controlPlane, tenant, name)));
        return context.json({ keyspace: name });
      },
    );
  }

  api.forTenant(
    { method: 'get', path: '/v1/status', summary: "List the tenant's shards", reply: StatusReply },
    (context, { tenant }) => {
      const shards = (controlPlane.tenant(tenant)?.keyspaces() ?? []).flatMap((keyspace) =>
        keyspace.shards.map((shard) => ({
          keyspace: keyspace.schema.name,
          startToken: String(int64ToBigInt(shard.firstToken)),
          endToken: String(int64ToBigInt(shard.lastToken)),
          ...compute.status(shard),
        })),
      );
      return context.json({ shards } satisfies StatusReply);
    },
  );
}
