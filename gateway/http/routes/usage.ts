import { z } from '@hono/zod-openapi';
import type { ControlPlane } from '../../../control-plane/contract.ts';
import type { Environment } from '../../../cql/plan/plan.ts';
import type { Api } from '../api.ts';
import { checked } from '../body.ts';
import { RequestError } from '../errors.ts';

const moment = z.union([z.iso.datetime({ offset: true }), z.iso.date()], {
  error: 'expected ISO 8601, as in 2030-01-31 or 2030-01-31T12:00:00Z',
});

const UsageQuery = z.strictObject({
  from: moment.optional().openapi({ description: 'Included. By default the start of this month, in UTC' }),
  to: moment.optional().openapi({ description: 'Not included. By default the end of this month' }),
});

const totals = { readUnits: z.int(), writeUnits: z.int(), storedBytes: z.int() };

const UsageReply = z
  .object({
    from: z.iso.datetime(),
    to: z.iso.datetime(),
    ...totals,
    series: z.array(z.object({ start: z.iso.datetime(), keyspace: z.string(), ...totals })),
  })
  .openapi('Usage');

export type UsageReply = z.infer<typeof UsageReply>;

export function addUsageRoutes(api: Api, controlPlane: ControlPlane, environment: Environment): void {
  api.forTenant(
    { method: 'get', path: '/v1/usage', summary: "Show the tenant's usage", query: UsageQuery, reply: UsageReply },
    async (context, { tenant }) => {
      const query = checked(UsageQuery, context.req.query(), 'The query string');
      const now = new Date(environment.wallMs());
      const from = new Date(query.from ?? Date.UTC(now.getUTCFullYear(), now.getUTCMonth()));
      const to = new Date(query.to ?? Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1));
      if (from > to) {
        const period = `"from" (${from.toISOString()}) is after "to" (${to.toISOString()})`;
        throw new RequestError('invalid_request', `${period}. Give both, the earlier as "from".`);
      }
      const { series, ...sums } = await controlPlane.usage(tenant, from.getTime(), to.getTime());
      return context.json({
        from: from.toISOString(),
        to: to.toISOString(),
        ...sums,
        series: series.map(({ startMs, ...point }) => ({ start: new Date(startMs).toISOString(), ...point })),
      } satisfies UsageReply);
    },
  );
}
