// Times rows in interleaved rounds. docs/webassembly.md gives the method. Times are in ms.
import { generator } from "./rows.js";

const SHORTEST_BATCH = 1;
const LONGEST_BATCH = 20;
const STEPS_PER_BATCH = 100;
const READS_PER_BATCH = 8;
const WARM_PASSES = 4;
const WARM_TIME = { wasm: 40, script: 400 };
/** A longer call gets no warm-up before each batch. */
const COLD_CALL = 5;
/** A batch so many times slower than its row's fastest was probably interrupted. */
const INTERRUPTED = 2;
const MOST_TAKES = 3;

/** The row of that number cannot go on. */
export class RowError extends Error {
  /** @param {number} index @param {unknown} cause */
  constructor(index, cause) {
    super(`threw ${cause}`, { cause });
    this.index = index;
  }
}

/** Waits for the clock to move, and gives its new reading. */
function edge() {
  const before = performance.now();
  let now = before;
  while (now === before) now = performance.now();
  return now;
}

/** The clock's step, and the length of a batch that it can time. */
export function clock() {
  const edges = Array.from({ length: 17 }, edge);
  const step = Math.min(...edges.slice(1).map((time, i) => time - edges[i]));
  const batch = Math.min(Math.max(STEPS_PER_BATCH * step, SHORTEST_BATCH), LONGEST_BATCH);
  return { step, batch };
}

/** Lets the engine run its own tasks, such as installing compiled code and freeing buffers. */
const breathe = () => new Promise((resolve) => setTimeout(resolve));

export class Sampler {
  /**
   * @param {import("./types.js").Row[]} rows
   * @param {number} seed
   */
  constructor(rows, seed) {
    this.plans = rows.map((row, index) => ({ row, index, callTime: Infinity }));
    this.random = generator(seed);
    this.batch = clock().batch;
  }

  /**
   * Calls a row for at least `span`, and gives the mean call.
   * @param {Sampler["plans"][number]} plan
   * @param {number} span
   */
  #time(plan, span) {
    const { row, callTime } = plan;
    const chunk = Math.max(Math.floor(this.batch / READS_PER_BATCH / callTime), 1);
    try {
      if (callTime < COLD_CALL) row.repeat(chunk);
      let calls = 0;
      let elapsed = 0;
      const start = edge();
      while (elapsed < span) {
        row.repeat(chunk);
        calls += chunk;
        elapsed = performance.now() - start;
      }
      plan.callTime = Math.min(callTime, elapsed / calls);
      return elapsed / calls;
    } catch (error) {
      throw new RowError(plan.index, error);
    }
  }

  /**
   * No engine tells of a context switch, so it is inferred.
   * @param {Sampler["plans"][number]} plan
   */
  #sample(plan) {
    let time = Infinity;
    for (let take = 0; take < MOST_TAKES; take++) {
      time = Math.min(time, this.#time(plan, this.batch));
      if (time < INTERRUPTED * plan.callTime) break;
    }
    return time;
  }

  /** Engines optimise in the background, and only what has run for a while. */
  async warmUp() {
    for (let pass = 0; pass < WARM_PASSES; pass++) {
      for (const plan of this.plans) {
        this.#time(plan, WARM_TIME[plan.row.script ? "script" : "wasm"] / WARM_PASSES);
      }
      await breathe();
    }
  }

  /** Each row's mean call in ns, from one batch each, in a new random order. */
  async round() {
    await breathe();
    const order = this.plans.map((plan) => ({ plan, key: this.random() }));
    const figures = this.plans.map(() => 0);
    for (const { plan } of order.sort((a, b) => a.key - b.key)) {
      figures[plan.index] = Number((1e6 * this.#sample(plan)).toPrecision(6));
    }
    return figures;
  }
}
