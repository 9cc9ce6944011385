/** Runs the pieces of a search on as many workers as there are cores. */
import { useEffect } from "preact/hooks";
import { coolPool, openPool, type Pool, warmPool } from "../runtime/python";
import { ask } from "./ask";
import type { Cell, Job } from "./work";

/** Under this, the search would be over before another worker had started. */
const WORTH_A_POOL_SECONDS = 2;

interface PoolRun {
  job: Job;
  pieces: number[][];
  seconds: number;
  signal: AbortSignal;
  onCell: (cell: Cell) => void;
}

/** Python takes a second to start, so helpers do that while the user looks at the settings. */
export function useWarmPool(likely: boolean, job: Job | null) {
  useEffect(() => {
    if (likely) warmPool("workbench_search.end");
  }, [likely, job?.table, job?.settings]);
  useEffect(() => coolPool, []);
}

export async function searchOnPool({ job, pieces, seconds, signal, onCell }: PoolRun) {
  const queue = [...pieces];
  const running = new Set<Promise<unknown>>();
  const pool = openPool(queue.length, seconds > WORTH_A_POOL_SECONDS);
  const [main, ...extras] = pool.workers;

  async function drain(worker: Pool["workers"][number]) {
    for (let candidates = queue.shift(); candidates; candidates = queue.shift()) {
      const options = { signal, onProgress: onCell };
      const piece = worker.call("workbench_search.run_piece", { candidates }, options);
      running.add(piece);
      try {
        await piece;
      } catch (error) {
        queue.push(candidates);
        throw error;
      } finally {
        running.delete(piece);
      }
    }
  }

  try {
    const args = { job, share: extras.length > 0 };
    const shared = await ask<object>("workbench_search.begin", args, { signal });
    for (const extra of extras) {
      // A helper that fails to start, or dies, only leaves more for the others.
      extra
        .call("workbench_search.join", shared, { signal })
        .then(() => drain(extra))
        .catch(() => {});
    }
    while (queue.length > 0 || running.size > 0) {
      await drain(main);
      await Promise.race(running.size > 0 ? running : [null]).catch(() => {});
    }
  } finally {
    queue.length = 0;
    pool.close();
    main.call("workbench_search.end").catch(() => {});
  }
}
