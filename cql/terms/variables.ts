import { CqlError, invalid } from '../errors.ts';
import type { GeneratingFunction } from '../functions/function.ts';
import type { ColumnSpec, Environment } from '../plan/plan.ts';
import type { Keyspace, Table } from '../schema/model.ts';
import type { Marker } from '../syntax/ast.ts';
import { abbreviate } from '../types/name.ts';
import type { BoundValue } from '../types/type.ts';
import { type Validator, validatorOf } from '../types/validate.ts';
import type { Bindings, Receiver, Term } from './term.ts';

/** Collects what a statement needs at each execution: the client's values, and generated ones. */
export class Variables {
  constructor(
    readonly keyspace: Keyspace,
    readonly table: Table | null,
    /** By marker index. */
    readonly specs: ColumnSpec[] = [],
    private readonly validators: Validator[] = [],
    private readonly generators: GeneratingFunction[] = [],
  ) {}

  /** The same collector, for another statement of a batch. */
  forTable(keyspace: Keyspace, table: Table | null): Variables {
    return new Variables(keyspace, table, this.specs, this.validators, this.generators);
  }

  marker({ index, name }: Marker, receiver: Receiver): Term {
    this.specs[index] = {
      keyspace: this.keyspace.name,
      table: this.table?.name ?? '',
      name: name ?? receiver.name,
      type: receiver.type,
    };
    this.validators[index] = receiver.validate ?? validatorOf(receiver.type);
    return { constant: undefined, marker: index, evaluate: (bindings) => bindings[index] };
  }

  generated(generator: GeneratingFunction): Term {
    const { specs } = this;
    const position = this.generators.push(generator) - 1;
    return { constant: undefined, marker: -1, evaluate: (bindings) => bindings[specs.length + position] };
  }

  /** Call it once for each execution. The result is `values` itself if nothing had to change. */
  bind(values: readonly BoundValue[], environment: Environment): Bindings {
    const { validators, generators } = this;
    if (values.length !== validators.length) {
      throw invalid(`The statement has ${validators.length} bind markers, but ${values.length} values were given.`);
    }
    let bindings = generators.length > 0 ? values.slice() : null;
    let index = 0;
    try {
      for (; index < values.length; index++) {
        const value = values[index];
        if (value === null || value === undefined) continue;
        const valid = validators[index](value);
        if (valid === value) continue;
        bindings ??= values.slice();
        bindings[index] = valid;
      }
    } catch (error) {
      if (!(error instanceof CqlError)) throw error;
      throw invalid(`In bound value ${index + 1}, for ${abbreviate(this.specs[index].name)}: ${error.message}`);
    }
    if (bindings === null) return values;
    for (const generator of generators) bindings.push(generator.call([], environment));
    return bindings;
  }
}
