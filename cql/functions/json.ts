import { ByteWriter } from '../bytes/byte-writer.ts';
import { invalid } from '../errors.ts';
import { parseJson } from '../json/parse.ts';
import { jsonReaderOf } from '../json/read.ts';
import { jsonWriterOf } from '../json/write.ts';
import { LIMITS } from '../limits.ts';
import { decodeText, encodeText } from '../types/scalars.ts';
import { isNative, isStringLike } from '../types/traits.ts';
import { NATIVE } from '../types/type.ts';
import { checkValueSize } from '../types/validate.ts';
import { pure, reportingFailure, strict, type Template } from './function.ts';
import { argumentType } from './template.ts';

const NULL = encodeText('null');

const toJson: Template = (site) => {
  const type = argumentType(site, 0);
  const write = jsonWriterOf(type, 'cassandra');
  const emptyIsNull = isNative(type) && !isStringLike(type);
  return pure(site.name, [type], NATIVE.text, ([value]) => {
    if (value === null || (value.length === 0 && emptyIsNull)) return NULL;
    const out = new ByteWriter();
    write(value, 0, value.length, out);
    checkValueSize(out.length, LIMITS.requestBytes);
    return out.peek();
  });
};

const fromJson: Template = ({ name, receiver }) => {
  if (receiver === null) throw invalid(`${name} cannot tell which type to give here: use it as the value of a column.`);
  const read = jsonReaderOf(receiver, 'cassandra');
  return reportingFailure(strict(name, [NATIVE.text], receiver, (args) => read(parseJson(decodeText(args[0])))));
};

export const JSON_TEMPLATES: Record<string, Template> = {
  to_json: toJson,
  tojson: toJson,
  from_json: fromJson,
  fromjson: fromJson,
};
