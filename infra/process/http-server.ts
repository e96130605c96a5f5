import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';

type App = (request: Request) => Response | Promise<Response>;

/** How long requests under way get to finish when the server stops. */
const DRAIN_MS = 5000;
const IDLE_SWEEP_MS = 10;
/** Longer than clients and load balancers keep a connection, so that none sends on one that we are closing. */
const KEEP_ALIVE_MS = 75_000;

export interface HttpServer {
  readonly address: string;
  readonly port: number;
  /** Requests that came earlier have been waiting for it. */
  serve(app: App): void;
  close(): Promise<void>;
}

/** Takes the port at once, before there is anything to serve. */
export async function listenHttp(host: string, port: number, onError: (error: unknown) => void): Promise<HttpServer> {
  let app: App | null = null;
  let announce = (_app: App): void => {};
  const announced = new Promise<App>((resolve) => {
    announce = resolve;
  });
  const listener = getRequestListener((request) => app?.(request) ?? announced.then((ready) => ready(request)));
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  await once(server.listen(port, host), 'listening');
  server.on('error', onError);

  return {
    ...(server.address() as AddressInfo),
    serve(ready) {
      app = ready;
      announce(ready);
    },
    async close() {
      const sweep = setInterval(() => server.closeIdleConnections(), IDLE_SWEEP_MS);
      const deadline = setTimeout(() => server.closeAllConnections(), app === null ? 0 : DRAIN_MS);
      await once(server.close(), 'close');
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
