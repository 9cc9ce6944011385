/** The page's end of one Python worker, from its birth to its death. */
import files from "virtual:python-files";
import { pythonBinaries } from "./download";
import { abortError, PythonError } from "./errors";
import type { FromWorker, ToWorker } from "./messages";
import workerUrl from "./worker.ts?worker&url";

export interface CallOptions<Progress = never> {
  signal?: AbortSignal;
  /** Gets each dict that the Python generator yields. */
  onProgress?: (progress: Progress) => void;
  /** Work that the user is not waiting for: it gives way, and the page does not count as busy. */
  background?: boolean;
  /** The worker runs one call of a lane at a time, and cancels all but the newest of the others. */
  lane?: number;
}

/** A call under way. `ended` settles when the worker is free of it, which a cancel does not await. */
export interface Request<T> {
  result: Promise<T>;
  ended: Promise<void>;
}

const page = document.baseURI;
const quoted = (url: string) => JSON.stringify(new URL(url, page));

// A worker loaded by its address escapes the page's Content-Security-Policy; a blob inherits it.
// It starts by itself, since a first message would wait until the page had drawn its view.
const FIRST_SCRIPT = `
import ${quoted(workerUrl)};
import { loadPyodide } from ${quoted(`${files.pyodide}pyodide.mjs`)};
import createPyodideModule from ${quoted(`${files.pyodide}pyodide.asm.mjs`)};
launch({ loadPyodide, createPyodideModule, ...${JSON.stringify({ page, onDemand: files.onDemand })} });`;
const starter = URL.createObjectURL(new Blob([FIRST_SCRIPT], { type: "text/javascript" }));

export class Connection {
  /** Settles once Python can take calls. */
  readonly ready: Promise<void>;
  private readonly worker = new Worker(starter, { type: "module", name: "python" });
  private readonly listeners = new Map<number, (message: FromWorker) => void>();
  private readonly onDeath?: (error: PythonError) => void;
  private booting?: { resolve(): void; reject(error: PythonError): void };
  private death?: PythonError;
  private lastId = 0;

  constructor(onDeath?: (error: PythonError) => void) {
    this.onDeath = onDeath;
    this.ready = new Promise((resolve, reject) => {
      this.booting = { resolve, reject };
    });
    this.ready.catch(() => {});
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.die(event.message ?? "its script did not load");
    };
    pythonBinaries().then(
      (binaries) => this.post({ type: "boot", ...binaries }),
      (error) => this.die(error.message),
    );
  }

  /** Only once `ready`. */
  request<T, P>(name: string, args: object, options: CallOptions<P>): Request<T> {
    const { signal, onProgress, background = false, lane } = options;
    const id = ++this.lastId;
    let markEnded = () => {};
    const ended = new Promise<void>((resolve) => {
      markEnded = resolve;
    });
    const result = new Promise<T>((resolve, reject) => {
      const cancel = () => {
        this.post({ type: "cancel", id });
        reject(abortError());
      };
      try {
        if (signal?.aborted) throw abortError();
        if (this.death) throw this.death;
        this.post({ type: "call", id, name, args, background, lane });
      } catch (error) {
        markEnded();
        throw error;
      }
      signal?.addEventListener("abort", cancel);
      this.listeners.set(id, (message) => {
        if (message.type === "progress") {
          if (!signal?.aborted) onProgress?.(message.value as P);
          return;
        }
        if (message.type === "result") resolve(message.value as T);
        if (message.type === "cancelled") reject(abortError());
        if (message.type === "failure") {
          if (message.traceback) console.error(message.traceback);
          reject(new PythonError(message.kind, message.message));
        }
        signal?.removeEventListener("abort", cancel);
        this.listeners.delete(id);
        markEnded();
      });
    });
    return { result, ended };
  }

  close() {
    this.stop(new PythonError("stopped", "Python was stopped."));
  }

  private post(message: ToWorker) {
    this.worker.postMessage(message);
  }

  private receive(message: FromWorker) {
    if (message.type === "ready") {
      this.booting?.resolve();
      this.booting = undefined;
    } else if (message.type === "alive") {
      navigator.locks.request(message.lock, () => this.die("the browser ended it"));
    } else if (message.type === "died") {
      this.die(message.reason);
    } else {
      this.listeners.get(message.id)?.(message);
    }
  }

  private die(reason: string) {
    if (this.death) return;
    console.warn(`Python stopped: ${reason}`);
    const message = this.booting
      ? "Python could not be loaded. Check your connection, then retry."
      : "Python stopped unexpectedly, perhaps for lack of memory.";
    const error = new PythonError("stopped", message);
    this.onDeath?.(error);
    this.stop(error);
  }

  private stop(error: PythonError) {
    this.death ??= error;
    this.worker.terminate();
    this.booting?.reject(error);
    for (const [id, listener] of this.listeners) {
      listener({ id, type: "failure", kind: error.kind, message: error.message });
    }
  }
}
