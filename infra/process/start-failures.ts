import { StorageError } from '../../storage/store/errors.ts';
import { hostAndPort } from './addresses.ts';
import { OperatorError } from './operator-error.ts';

interface SystemError extends NodeJS.ErrnoException {
  readonly address?: string;
  readonly port?: number;
}

/** Turns a failure to listen into advice that names the flag to change. */
export function bindFailure(portFlag: string, hostFlag: string): (cause: SystemError) => never {
  return (cause) => {
    const place = hostAndPort(cause.address ?? '', cause.port ?? 0);
    const problems: Record<string, string> = {
      EADDRINUSE: `${place} is taken. Stop what is using it, or choose another port with ${portFlag}.`,
      EACCES: `You may not listen on ${place}. Choose a port above 1023 with ${portFlag}.`,
    };
    const otherwise = `Cannot listen (${cause.message}). Give ${hostFlag} an address of this machine.`;
    throw new OperatorError(problems[cause.code ?? ''] ?? otherwise, { cause });
  };
}

/** What the operator can put right becomes one line. A bug stays as it is. */
export function startFailure(cause: unknown): unknown {
  if (cause instanceof StorageError) {
    const message = cause.message.replaceAll(/\s+/g, ' ');
    const advice = 'Check --store, and for a bucket that it exists and that the AWS_* variables are right.';
    return new OperatorError(
      message.endsWith('.') && !cause.cause ? message : `${message.replace(/\.$/, '')}. ${advice}`,
      { cause },
    );
  }
  if (cause instanceof Error && 'syscall' in cause) {
    return new OperatorError(`${cause.message}. Give --data a folder that you can write to.`, { cause });
  }
  return cause;
}
