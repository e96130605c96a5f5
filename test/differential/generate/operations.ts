import { isMultiCell } from '../../../cql/types/type.ts';
import { NULL, setSample } from './samples.ts';
import { integerSample } from './scalars.ts';
import type { Draft } from './statement.ts';
import type { Column } from './table.ts';
import type { Row, World } from './world.ts';

/** One item of an UPDATE's SET clause. */
export function assignment(world: World, draft: Draft, column: Column, row: Row): string {
  const { random } = world;
  const { name, type } = column;
  const whole = (): string => draft.optionalTerm(world.valueOf(type));
  const part = (partType: Column['type']): string =>
    draft.optionalTerm(random.chance(0.15) ? NULL : world.valueOf(partType));
  const combine = (operator: string, operand: string): string =>
    random.chance(0.2) ? `${name} ${operator}= ${operand}` : `${name} = ${name} ${operator} ${operand}`;

  if (type.kind === 'counter' && !world.errs()) return combine(random.pick(['+', '+', '-']), whole());
  if (!isMultiCell(type) || random.chance(0.25)) {
    if (world.errs()) return combine('+', whole());
    return `${name} = ${draft.optionalTerm(random.chance(0.12) ? NULL : world.valueIn(row, column))}`;
  }
  switch (type.kind) {
    case 'list':
      return random.weighted([
        [3, () => combine('+', whole())],
        [2, () => `${name} = ${whole()} + ${name}`],
        [2, () => combine('-', whole())],
        [1, () => `${name}[${listIndex(world, draft)}] = ${part(type.element)}`],
      ]);
    case 'set':
      return combine(random.pick(['+', '+', '-']), whole());
    case 'map':
      return random.weighted([
        [2, () => combine('+', whole())],
        [1, () => combine('-', draft.optionalTerm(setSample(world.samples.some(type.key, 0, 2))))],
        [2, () => `${name}[${draft.term(world.valueOf(type.key))}] = ${part(type.value)}`],
      ]);
    case 'udt': {
      const field = random.pick(type.fields);
      return `${name}.${field.name} = ${part(field.type)}`;
    }
  }
}

function listIndex(world: World, draft: Draft): string {
  // Avoided: errors-behind-a-false-condition.
  const wrong = world.clientTimestamps ? -1 : 3;
  return draft.term(integerSample(world.random.pick([0, 0, 0, 0, 0, 1, 1, 2, wrong]), 4));
}

/** A column, or one of its elements or fields, with its type. */
export function columnPart(world: World, draft: Draft, { name, type }: Column): Column {
  if (!(isMultiCell(type) || world.random.chance(0.1)) || world.random.chance(0.5)) return { name, type };
  switch (type.kind) {
    case 'list':
      return { name: `${name}[${listIndex(world, draft)}]`, type: type.element };
    case 'set':
      return { name: `${name}[${draft.term(world.valueOf(type.element))}]`, type: type.element };
    case 'map':
      return { name: `${name}[${draft.term(world.valueOf(type.key))}]`, type: type.value };
    case 'udt': {
      const field = world.random.pick(type.fields);
      return { name: `${name}.${field.name}`, type: field.type };
    }
    default:
      return { name, type };
  }
}

/** One item of an IF clause. */
export function condition(world: World, draft: Draft, column: Column, row: Row): string {
  const { random } = world;
  const { name, type } = column.type.kind === 'set' && !world.errs() ? column : columnPart(world, draft, column);
  const value = name === column.name ? world.valueIn(row, column) : world.valueOf(type);
  const element = type.kind === 'map' ? type.value : (type.kind === 'list' || type.kind === 'set') && type.element;
  return random.weighted([
    [4, () => `${name} = ${draft.term(random.chance(0.25) ? NULL : value)}`],
    [2, () => `${name} != ${draft.term(random.chance(0.3) ? NULL : world.valueOf(type))}`],
    // Avoided: order-of-map-values-in-a-condition.
    [
      (column.type.kind !== 'map' || name === column.name) && 2,
      () => `${name} ${random.pick(['<', '<=', '>', '>='])} ${draft.term(world.valueOf(type))}`,
    ],
    [1.5, () => `${name} IN ${draft.choices(random.sample([value, NULL, world.valueOf(type)], 0, 3))}`],
    [element && 2, () => `${name} CONTAINS ${draft.term(world.valueOf(element || type))}`],
    [
      type.kind === 'map' && 1,
      () => `${name} CONTAINS KEY ${draft.term(world.valueOf('key' in type ? type.key : type))}`,
    ],
  ]);
}
