import { invalid } from '../errors.ts';
import { serializePartitionKey } from '../keys/partition-key.ts';
import { murmur3Token } from '../keys/token.ts';
import { partitionKeyOf } from '../schema/model.ts';
import { encodeInt64 } from '../types/scalars.ts';
import { NATIVE } from '../types/type.ts';
import { pure, type Template } from './function.ts';

export const tokenTemplate: Template = ({ name, table }) => {
  if (table === null) throw invalid('token can only be called in a statement on a table.');
  const parameters = partitionKeyOf(table).map((column) => column.type);
  return pure(name, parameters, NATIVE.bigint, (args) => {
    if (args.includes(null)) return null;
    const key = serializePartitionKey(args as readonly Uint8Array[]);
    return encodeInt64(murmur3Token(key, 0, key.length));
  });
};
