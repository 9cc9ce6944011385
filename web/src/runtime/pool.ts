import { type CallOptions, Connection } from "./connection";
import { abortError } from "./errors";
import { call } from "./session";

/** Each worker holds its own Python and its own copy of the data. */
const MOST_WORKERS = 8;
/** Workers that start ahead of need cost memory, so they are few and do not wait for long. */
const MOST_SPARES = 3;
const SPARE_LIFE_MS = 90_000;

export interface Pool {
  /** The first is the main worker. The others know nothing yet, and may still have to boot. */
  workers: Array<{ call: typeof call }>;
  /** Ends the extra workers, which gives their memory back. */
  close(): void;
}

const spares: ExtraWorker[] = [];
let spareExpiry: number | undefined;

const cores = () => navigator.hardwareConcurrency || 1;

/** Starts a few workers for the next pool. Each runs `firstCall`, which loads what they will need. */
export function warmPool(firstCall: string) {
  while (spares.length < Math.min(MOST_SPARES, cores() - 1)) {
    const spare = new ExtraWorker();
    spares.push(spare);
    spare.call(firstCall).catch(() => {});
  }
  clearTimeout(spareExpiry);
  spareExpiry = window.setTimeout(coolPool, SPARE_LIFE_MS);
}

/** Ends the workers that `warmPool` started and no pool has taken. */
export function coolPool() {
  for (const spare of spares.splice(0)) spare.close();
}

/** One worker a core, up to `most`. Unless it is `worthStarting` more, only those that run. */
export function openPool(most: number, worthStarting: boolean): Pool {
  const limit = worthStarting ? MOST_WORKERS : 1 + spares.length;
  const size = Math.max(1, Math.min(most, limit, cores()));
  const extras = Array.from({ length: size - 1 }, () => spares.shift() ?? new ExtraWorker());
  coolPool();
  return {
    workers: [{ call }, ...extras],
    close() {
      for (const extra of extras) extra.close();
    },
  };
}

class ExtraWorker {
  private connection?: Connection;

  call = async <T, P = never>(name: string, args: object = {}, options: CallOptions<P> = {}) => {
    this.connection ??= new Connection();
    const { connection } = this;
    await new Promise((resolve, reject) => {
      connection.ready.then(resolve, reject);
      options.signal?.addEventListener("abort", () => reject(abortError()));
    });
    return connection.request<T, P>(name, args, options).result;
  };

  close() {
    this.connection?.close();
  }
}
