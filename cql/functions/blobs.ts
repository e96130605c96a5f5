import { NATIVE, NATIVE_KINDS } from '../types/type.ts';
import { validatorOf } from '../types/validate.ts';
import { type PureFunction, pure } from './function.ts';

export const BLOB_CONVERSIONS: readonly PureFunction[] = [...NATIVE_KINDS, 'varchar' as const]
  .filter((name) => name !== 'blob')
  .flatMap((name) => {
    const type = NATIVE[name === 'varchar' ? 'text' : name];
    const validate = validatorOf(type);
    return [
      pure(`${name}_as_blob`, [type], NATIVE.blob, (args) => args[0]),
      pure(`blob_as_${name}`, [NATIVE.blob], type, (args) => args[0] && validate(args[0])),
    ];
  });
