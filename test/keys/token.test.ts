import { expect, test } from 'vitest';
import { int64ToBigInt } from '../../cql/bytes/int64.ts';
import { partitionKey, splitPartitionKey } from '../../cql/keys/partition-key.ts';
import { murmur3Token } from '../../cql/keys/token.ts';
import { EMPTY, encodeInt, encodeText, hexOf } from '../../cql/types/scalars.ts';

// The expected tokens are those of the Python driver's hash.
test.each([
  [1, 8767593904841234184n],
  [3, 3360815430260917352n],
  [4, -620854974821282453n],
  [5, 2358554034960036757n],
  [8, 6825294896896719330n],
  [9, 712808515514910092n],
  [12, 8950166686994512205n],
  [13, 3114265477266355416n],
  [15, -6264688551098331046n],
  [16, 98493579079920379n],
  [17, 468209433970893934n],
  [31, 7904706896177658798n],
  [32, 6903858879627398310n],
  [47, 967880523344819113n],
])('the token of %i bytes, many of them negative', (length, token) => {
  const padded = Uint8Array.from({ length: length + 2 }, (_, index) => 200 + 37 * (index - 1));
  expect(int64ToBigInt(murmur3Token(padded, 1, length + 1))).toBe(token);
});

test('a key of one column is its value', () => {
  const key = partitionKey([encodeInt(1)]);
  expect([hexOf(key.key), int64ToBigInt(key)]).toEqual(['00000001', -4069959284402364209n]);
});

test('a composite key frames its values, which may be empty', () => {
  const values = [encodeText('ab'), EMPTY, encodeInt(1)];
  const { key } = partitionKey(values);
  expect(hexOf(key)).toBe('000261620000000000040000000100');
  expect(splitPartitionKey(key, 3)).toEqual(values);
});

test('an empty key and one past 65,535 bytes are refused', () => {
  expect(() => partitionKey([EMPTY])).toThrow(/cannot be empty/);
  expect(partitionKey([new Uint8Array(65_535)]).key).toHaveLength(65_535);
  expect(() => partitionKey([new Uint8Array(65_530), EMPTY])).toThrow(/65536 bytes/);
});
