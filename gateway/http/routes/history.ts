import { z } from '@hono/zod-openapi';
import type { Compute, PlacedKeyspace } from '../../../compute/contract.ts';
import type { ControlPlane } from '../../../control-plane/contract.ts';
import { CqlError } from '../../../cql/errors.ts';
import { MAX_KEYSPACE_NAME_LENGTH } from '../../../cql/schema/names.ts';
import type { Brancher } from '../../coordinator/contract.ts';
import { retryStale } from '../../coordinator/retry.ts';
import type { Api } from '../api.ts';
import { readBody } from '../body.ts';
import { RequestError } from '../errors.ts';
import { keyspaceNamed } from './keyspaces.ts';

const MAX_RETENTION_DAYS = 35;
const MAX_RETENTION_SECONDS = MAX_RETENTION_DAYS * 86_400;
const RETENTION_RULE = `expected whole seconds from 0 to ${MAX_RETENTION_SECONDS}, which is ${MAX_RETENTION_DAYS} days`;

const Settings = z.strictObject({
  storageTier: z.enum(['standard', 'cold']),
  availability: z.literal('on-demand', 'expected "on-demand"; "always-on" is not supported yet'),
  retentionSeconds: z
    .int(RETENTION_RULE)
    .min(0, RETENTION_RULE)
    .max(MAX_RETENTION_SECONDS, RETENTION_RULE)
    .openapi({ description: 'How far back a branch can reach' }),
});

const SettingsChange = Settings.partial().openapi('KeyspaceSettings');

const KeyspaceReply = z
  .object({
    name: z.string(),
    ...Settings.shape,
    createdAt: z.iso.datetime(),
    earliestAt: z.iso.datetime().openapi({ description: 'The earliest time that a branch can have now' }),
    branchedFrom: z.object({ keyspace: z.string(), at: z.iso.datetime() }).nullable(),
  })
  .openapi('Keyspace');

export type KeyspaceReply = z.infer<typeof KeyspaceReply>;

const BranchBody = z
  .strictObject({
    name: z.string().openapi({ description: `Up to ${MAX_KEYSPACE_NAME_LENGTH} letters, digits and underscores` }),
    at: z.iso
      .datetime({ offset: true, error: 'expected ISO 8601 with a time zone, as in 2030-01-31T12:00:00.250Z' })
      .nullish()
      .openapi({ description: 'Included, to the millisecond. By default now' }),
  })
  .openapi('Branch');

export function addHistoryRoutes(api: Api, controlPlane: ControlPlane, compute: Compute, brancher: Brancher): void {
  const path = '/v1/keyspaces/{name}';
  const common = { params: z.object({ name: z.string() }), reply: KeyspaceReply };

  function described(keyspace: PlacedKeyspace): KeyspaceReply {
    const { createdAtMs, earliestMs, origin } = controlPlane.historyOf(keyspace);
    return {
      name: keyspace.schema.name,
      storageTier: keyspace.storageTier,
      availability: 'on-demand',
      retentionSeconds: keyspace.retentionSeconds,
      createdAt: new Date(createdAtMs).toISOString(),
      earliestAt: new Date(earliestMs).toISOString(),
      branchedFrom: origin && { keyspace: origin.keyspace, at: new Date(origin.atMs).toISOString() },
    };
  }

  api.forTenant(
    { ...common, method: 'get', path, summary: "Show a keyspace's settings" },
    async (context, { tenant }) =>
      context.json(described(await keyspaceNamed(controlPlane, tenant, context.req.param().name))),
  );

  api.forTenant(
    { ...common, method: 'patch', path, summary: "Change a keyspace's settings", body: SettingsChange },
    async (context, { tenant }) => {
      const change = await readBody(context.req, SettingsChange);
      const keyspace = await retryStale(controlPlane, async () => {
        const current = await keyspaceNamed(controlPlane, tenant, context.req.param().name);
        const { storageTier = current.storageTier, retentionSeconds = current.retentionSeconds } = change;
        const changed = await controlPlane.changeSettings(current, { storageTier, retentionSeconds });
        // Also when the tier stays, so that sending the request again finishes a move that failed.
        if (change.storageTier !== undefined) await compute.tierChanged(changed);
        return changed;
      });
      return context.json(described(keyspace));
    },
  );

  api.forTenant(
    {
      ...common,
      method: 'post',
      path: `${path}/branches`,
      summary: 'Make a new keyspace that holds the data of this one, as of now or an earlier time',
      body: BranchBody,
    },
    async (context, { tenant }) => {
      const { name, at } = await readBody(context.req, BranchBody);
      const request = { tenant, source: context.req.param().name, name, atMs: at ? Date.parse(at) : null };
      return context.json(described(await brancher.branch(request).catch(asRequestError)));
    },
  );
}

/** There is no query here for a refusal to be about. */
function asRequestError(error: unknown): never {
  if (!(error instanceof CqlError && error.code === 'invalid_query')) throw error;
  throw new RequestError(error.details.unknownName ? 'not_found' : 'invalid_request', error.message);
}
