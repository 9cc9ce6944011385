import type { CallOptions } from "./connection";
import { isAbort, PythonError } from "./errors";
import { request } from "./session";
import { pythonReady } from "./state";

export interface Lane {
  /** Like `call`, but gives undefined if it was superseded or cancelled, or the worker died. */
  <T, Progress = never>(
    name: string,
    args?: object,
    options?: CallOptions<Progress>,
  ): Promise<T | undefined>;
  cancel(): void;
}

let lanesMade = 0;

/**
 * A lane in which the newest request wins: one call runs and at most one waits. The running one is
 * cancelled once a newer one waits and it has had `patience` milliseconds, so that a drag, which
 * asks faster than Python answers, still gets frames.
 */
export function latest({ patience = 0 } = {}): Lane {
  const id = ++lanesMade;
  /** The calls that the worker is not yet free of. It is running the first. */
  let sent: AbortController[] = [];
  let runningSince = 0;
  let timer: number | undefined;

  function limitRunning() {
    clearTimeout(timer);
    if (sent.length < 2) return;
    const [running] = sent;
    const left = pythonReady.peek() ? runningSince + patience - performance.now() : 0;
    if (left <= 0) running.abort();
    else timer = window.setTimeout(() => running.abort(), left);
  }

  async function lane<T, P>(name: string, args: object = {}, options: CallOptions<P> = {}) {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
    if (sent.push(stop) === 1) runningSince = performance.now();
    const { result, ended } = request<T, P>(name, args, { ...options, signal, lane: id });
    limitRunning();
    ended.then(() => {
      if (sent[0] === stop) runningSince = performance.now();
      sent = sent.filter((other) => other !== stop);
      limitRunning();
    });
    try {
      return await result;
    } catch (error) {
      if (isSilent(error)) return undefined;
      throw error;
    }
  }

  lane.cancel = () => {
    for (const stop of sent.toReversed()) stop.abort();
  };
  return lane;
}

/** The shell reports a dead worker itself. */
function isSilent(error: unknown): boolean {
  return isAbort(error) || (error instanceof PythonError && error.kind === "stopped");
}
