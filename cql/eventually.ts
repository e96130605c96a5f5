/** A result that is there at once when nothing had to be fetched. A cached read never meets a promise. */
export type Eventually<T> = T | Promise<T>;

/** Continues with a result, at once if it is there. */
export function andThen<T, U>(result: Eventually<T>, next: (value: T) => Eventually<U>): Eventually<U> {
  return result instanceof Promise ? result.then(next) : next(result);
}
