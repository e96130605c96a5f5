import type { ByteWriter } from '../../bytes/byte-writer.ts';
import type { Accumulator } from '../../functions/function.ts';
import { EMPTY } from '../../types/scalars.ts';
import type { Value } from '../../types/type.ts';
import type { Selection } from '../selection.ts';
import type { Evaluation } from '../selectors/expression.ts';

/** A group that is not finished, as plain data. */
export interface GroupState {
  readonly inputs: readonly Value[];
  readonly accumulators: readonly Uint8Array[];
}

/** The rows that make one row of an aggregated result. Selectors outside aggregates see the first of them. */
export class Group {
  private readonly accumulators: Accumulator[];

  private constructor(
    private readonly selection: Selection,
    private readonly inputs: readonly Value[],
    states: readonly Uint8Array[] | null,
  ) {
    this.accumulators = selection.aggregates.map((call, index) => call.function.start(states?.[index] ?? null));
  }

  /** The current row is its first, and must still be added. */
  static open(selection: Selection, evaluation: Evaluation): Group {
    selection.readInputs(evaluation);
    return new Group(selection, evaluation.inputs, null);
  }

  /** With no state, a group of no rows. */
  static resume(selection: Selection, state: GroupState | null): Group {
    return new Group(selection, state?.inputs ?? selection.inputs.map(() => null), state?.accumulators ?? null);
  }

  add(evaluation: Evaluation): void {
    const calls = this.selection.aggregates;
    for (let index = 0; index < calls.length; index++) {
      const { argument } = calls[index];
      if (argument === null) this.accumulators[index].add(EMPTY, 0, 0);
      else if (evaluation.find(argument))
        this.accumulators[index].add(evaluation.bytes, evaluation.start, evaluation.end);
    }
  }

  state(): GroupState {
    return { inputs: this.inputs, accumulators: this.accumulators.map((accumulator) => accumulator.state()) };
  }

  write(evaluation: Evaluation, out: ByteWriter): void {
    evaluation.inputs = this.inputs;
    evaluation.aggregates = this.accumulators.map((accumulator) => accumulator.result());
    this.selection.write(evaluation, out);
  }
}
