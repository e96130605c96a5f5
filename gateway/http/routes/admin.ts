import { z } from '@hono/zod-openapi';
import { type ControlPlane, OWNER_ROLE } from '../../../control-plane/contract.ts';
import type { Api } from '../api.ts';
import { readBody } from '../body.ts';
import { RequestError } from '../errors.ts';

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };
const DEFAULT_LIFETIME = '30d';
const MAX_LIFETIME_DAYS = 3650;

/** An id becomes part of object keys, on file systems that ignore case too. */
const Tenant = z
  .strictObject({
    id: z
      .string()
      .regex(/^[a-z0-9][a-z0-9_-]{0,62}$/, 'expected 1 to 63 of a-z, 0-9, "_" and "-", a letter or digit first'),
  })
  .openapi('Tenant');

const LIFETIME_RULE = `expected whole seconds, or text such as "15m", "12h" or "30d", from 1s to ${MAX_LIFETIME_DAYS}d`;

const TokenRequest = z
  .strictObject({
    role: z.literal(OWNER_ROLE, `expected "${OWNER_ROLE}", which is the only role`),
    expiresIn: z
      .union([z.int(), z.string().regex(/^\d+[smhd]$/, LIFETIME_RULE)], LIFETIME_RULE)
      .default(DEFAULT_LIFETIME)
      .transform(secondsOf)
      .refine((seconds) => seconds >= 1 && seconds <= MAX_LIFETIME_DAYS * UNIT_SECONDS.d, LIFETIME_RULE),
  })
  .openapi('TokenRequest');

const TokenReply = z.object({ token: z.string(), id: z.string(), expiresAt: z.iso.datetime() }).openapi('Token');

export function addAdminRoutes(api: Api, controlPlane: ControlPlane): void {
  api.forAdmin(
    { method: 'post', path: '/v1/admin/tenants', summary: 'Create a tenant', body: Tenant, reply: Tenant },
    async (context) => {
      const { id } = await readBody(context.req, Tenant);
      await controlPlane.createTenant(id);
      return context.json({ id });
    },
  );

  api.forAdmin(
    {
      method: 'post',
      path: '/v1/admin/tenants/{id}/tokens',
      summary: 'Issue a token for a tenant',
      params: z.object({ id: z.string() }),
      body: TokenRequest,
      reply: TokenReply,
    },
    async (context) => {
      const tenant = context.req.param().id;
      const { role, expiresIn } = await readBody(context.req, TokenRequest);
      if (controlPlane.tenant(tenant) === undefined) await controlPlane.refresh();
      if (controlPlane.tenant(tenant) === undefined) {
        throw new RequestError('not_found', `There is no tenant "${tenant}". Create it with POST /v1/admin/tenants.`);
      }
      const { jwt, id, expiresAtMs } = await controlPlane.issueToken(tenant, role, expiresIn);
      context.header('cache-control', 'no-store');
      return context.json({ token: jwt, id, expiresAt: new Date(expiresAtMs).toISOString() });
    },
  );
}

function secondsOf(lifetime: number | string): number {
  return typeof lifetime === 'number' ? lifetime : Number.parseInt(lifetime, 10) * UNIT_SECONDS[lifetime.slice(-1)];
}
