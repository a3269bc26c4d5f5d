const ITEMS_PER_STEP = 4096;

/** Work that yields wherever it may be put aside. */
export type Steps<Result = void> = Generator<void, Result, void>;

/** Counts from 0 up to `count`, in steps. */
export function* loop(count: number, body: (index: number) => unknown): Steps {
  for (let start = 0; start < count; start += ITEMS_PER_STEP) {
    const end = Math.min(count, start + ITEMS_PER_STEP);
    for (let index = start; index < end; index++) body(index);
    yield;
  }
}

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
