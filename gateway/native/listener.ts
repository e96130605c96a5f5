import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { Connection } from './connection.ts';
import { MetadataHistory } from './requests/metadata-history.ts';
import type { Services } from './services.ts';

/** More are turned away as they connect. */
const MOST_CONNECTIONS = 20_000;

export interface NativeOptions extends Services {
  readonly host: string;
  /** 0 takes any free port. */
  readonly port: number;
}

export interface NativeListener {
  readonly port: number;
  /** Answers the requests under way, then ends every connection. */
  close(): Promise<void>;
}

/** Serves the CQL native protocol. Rejects with the system's error if the port cannot be had. */
export async function listenNative(options: NativeOptions): Promise<NativeListener> {
  const connections = new Set<Connection>();
  const history = new MetadataHistory();
  const server = createServer({ noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 }, (socket) => {
    const connection = new Connection(socket, options, history);
    connections.add(connection);
    socket.on('close', () => connections.delete(connection));
  });
  server.maxConnections = MOST_CONNECTIONS;
  await once(server.listen(options.port, options.host), 'listening');
  server.on('error', options.onError);
  return {
    port: (server.address() as AddressInfo).port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const connection of connections) connection.close();
      }),
  };
}
