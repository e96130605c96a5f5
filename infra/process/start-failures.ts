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
    const problem = cause.message.replaceAll(/\s+/g, ' ').replace(/\.$/, '');
    return new OperatorError(`${problem}. ${adviceFor(cause)}`.trimEnd(), { cause });
  }
  if (cause instanceof Error && 'syscall' in cause) {
    return new OperatorError(`${cause.message}. Give --data a folder that you can write to.`, { cause });
  }
  return cause;
}

/** An error with no cause is a refusal of ours, which has its own advice. */
function adviceFor({ kind, cause }: StorageError): string {
  if (kind === 'corrupt') return 'Put it back from a copy of the store.';
  return cause === undefined ? '' : 'Check --store, and for a bucket that it exists and the AWS_* variables are right.';
}
