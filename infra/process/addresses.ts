import { isIPv4, isIPv6 } from 'node:net';

export function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

/** Opening the ports that ask for a token never opens the one that does not. */
export function defaultPasswordlessHost(host: string): string {
  return isLoopback(host) ? host : '127.0.0.1';
}

export function hostAndPort(host: string, port: number): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Where a client on this machine reaches a server that listens on `address`. */
export function reachable(address: string): string {
  if (address === '0.0.0.0') return '127.0.0.1';
  return address === '::' ? '::1' : address;
}
