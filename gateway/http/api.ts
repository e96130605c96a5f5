import { OpenAPIHono, type z } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { CqlError } from '../../cql/errors.ts';
import { andThen, type Eventually } from '../../cql/eventually.ts';
import type { Credential } from '../auth/authenticator.ts';
import type { AdminCredential, TokenVerifier } from '../auth/token-verifier.ts';
import { ErrorReply, errorResponse, RequestError } from './errors.ts';

/** A route as /openapi.json describes it. */
export interface Endpoint {
  readonly method: 'get' | 'post' | 'patch';
  /** With parameters in braces. */
  readonly path: string;
  readonly summary: string;
  readonly params?: z.ZodObject;
  readonly query?: z.ZodObject;
  readonly body?: z.ZodType;
  readonly reply: z.ZodType;
}

const BEARER = /^bearer +(\S+)$/i;

/**
 * A Hono app on which no route can be added without saying who may call it. Handlers read their own bodies, since
 * Hono's validator would round large numbers.
 */
export class Api {
  readonly app = new OpenAPIHono();
  private readonly routes: { method: string; pattern: RegExp }[] = [];

  constructor(
    private readonly verifier: TokenVerifier,
    onError: (error: unknown) => void,
  ) {
    this.app.onError((error) => errorResponse(error, onError));
    this.app.notFound(({ req }) => errorResponse(this.noRoute(req.method, req.path), onError));
    const scheme = { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' } as const;
    this.app.openAPIRegistry.registerComponent('securitySchemes', 'tenant', scheme);
    this.app.openAPIRegistry.registerComponent('securitySchemes', 'admin', scheme);
  }

  forAnyone(endpoint: Endpoint, handle: (context: Context) => Eventually<Response>): void {
    this.add(endpoint, [], handle);
  }

  forTenant(endpoint: Endpoint, handle: (context: Context, caller: Credential) => Eventually<Response>): void {
    this.add(endpoint, [{ tenant: [] }], (context) =>
      andThen(this.callerOf(context), (caller) => {
        if (caller.tenant !== null) return handle(context, caller);
        throw new CqlError('unauthorized', "This route needs a tenant's token. The admin token only serves /v1/admin.");
      }),
    );
  }

  forAdmin(endpoint: Endpoint, handle: (context: Context) => Eventually<Response>): void {
    this.add(endpoint, [{ admin: [] }], (context) =>
      andThen(this.callerOf(context), (caller) => {
        if (caller.tenant === null) return handle(context);
        throw new CqlError('unauthorized', "This route needs the admin token, not a tenant's.");
      }),
    );
  }

  private add(
    { method, path, summary, params, query, body, reply }: Endpoint,
    security: Record<string, string[]>[],
    handle: (context: Context) => Eventually<Response>,
  ): void {
    this.app.openAPIRegistry.registerPath({
      method,
      path,
      summary,
      security,
      request: { params, query, body: body && { required: true, content: { 'application/json': { schema: body } } } },
      responses: {
        200: { description: 'Done', content: { 'application/json': { schema: reply } } },
        default: { description: 'Refused or failed', content: { 'application/json': { schema: ErrorReply } } },
      },
    });
    this.app.on(method, path.replaceAll(/{(\w+)}/g, ':$1'), handle);
    const pattern = new RegExp(`^${path.replaceAll('.', '\\.').replaceAll(/{\w+}/g, '[^/]+')}$`);
    this.routes.push({ method: method.toUpperCase(), pattern });
  }

  private callerOf(context: Context): Eventually<Credential | AdminCredential> {
    const bearer = BEARER.exec(context.req.header('authorization') ?? '');
    if (bearer === null) throw new CqlError('bad_credentials', 'Send a token, as "Authorization: Bearer <token>".');
    return this.verifier.verify(bearer[1]);
  }

  private noRoute(method: string, path: string): RequestError {
    const allow = this.routes.flatMap((route) => (route.pattern.test(path) ? route.method : [])).join(', ');
    return allow === ''
      ? new RequestError('not_found', 'There is no such route. /openapi.json lists them all.')
      : new RequestError('method_not_allowed', `This route takes ${allow}, not ${method}.`, { allow });
  }
}
