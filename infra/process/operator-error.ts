/** Something that whoever ran the command can put right. It is shown as one line, which says how. */
export class OperatorError extends Error {}
