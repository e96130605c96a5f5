import { z } from '@hono/zod-openapi';
import type { Compute } from '../../compute/contract.ts';
import type { ControlPlane } from '../../control-plane/contract.ts';
import type { Environment } from '../../cql/plan/plan.ts';
import type { TokenVerifier } from '../auth/token-verifier.ts';
import type { Brancher, Coordinator } from '../coordinator/contract.ts';
import { Api } from './api.ts';
import { addAdminRoutes } from './routes/admin.ts';
import { addHistoryRoutes } from './routes/history.ts';
import { addKeyspaceRoutes } from './routes/keyspaces.ts';
import { addStatementRoutes, type NativeAddress } from './routes/statements.ts';
import { addUsageRoutes } from './routes/usage.ts';

export interface HttpOptions {
  readonly coordinator: Coordinator & Brancher;
  readonly verifier: TokenVerifier;
  readonly controlPlane: ControlPlane;
  readonly compute: Compute;
  readonly environment: Environment;
  readonly nativeAddress: NativeAddress;
  readonly version: string;
  /** Told of bugs, never of a client's mistakes. */
  readonly onError: (error: unknown) => void;
}

/** The HTTP API, as a function from a request to its response. It needs nothing that a Worker lacks. */
export function createHttpApp(options: HttpOptions): (request: Request) => Response | Promise<Response> {
  const api = new Api(options.verifier, options.onError);
  addStatementRoutes(api, options.coordinator, options.nativeAddress);
  addKeyspaceRoutes(api, options.controlPlane, options.compute);
  addHistoryRoutes(api, options.controlPlane, options.compute, options.coordinator);
  addUsageRoutes(api, options.controlPlane, options.environment);
  addAdminRoutes(api, options.controlPlane);

  api.forAnyone(
    {
      method: 'get',
      path: '/healthz',
      summary: 'Whether the server is ready',
      reply: z.object({ status: z.string() }),
    },
    (context) => context.json({ status: 'ok' }),
  );

  let document: string | undefined;
  api.forAnyone(
    { method: 'get', path: '/openapi.json', summary: 'This document', reply: z.looseObject({}) },
    (context) => {
      const info = { title: 'EbbDB', version: options.version };
      document ??= JSON.stringify(api.app.getOpenAPI31Document({ openapi: '3.1.0', info }));
      return context.body(document, 200, { 'content-type': 'application/json' });
    },
  );

  return api.app.fetch;
}
