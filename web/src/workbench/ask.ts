/** Calls into Python that first bring its copy of the files up to date, as after a restart. */
import { useLayoutEffect, useState } from "preact/hooks";
import { type CallOptions, call, holdBusy, PythonError, restarts } from "../runtime/python";
import { files, messageOf } from "./state";

let sent = { restarts: 0, keys: new Set<string>() };
let sending: Promise<unknown> = Promise.resolve();

async function sendChanges() {
  if (sent.restarts !== restarts.peek()) sent = { restarts: restarts.peek(), keys: new Set() };
  const { keys } = sent;
  for (const key of keys) {
    if (files.has(key)) continue;
    keys.delete(key);
    await call("workbench_files.forget", { key });
  }
  for (const [key, blob] of files) {
    if (keys.has(key)) continue;
    await call("workbench_files.put", { key, content: blob });
    keys.add(key);
  }
}

export function sendFiles(): Promise<unknown> {
  sending = sending.then(sendChanges, sendChanges);
  return sending;
}

export async function ask<T, P = never>(name: string, args: object, options: CallOptions<P> = {}) {
  const release = holdBusy();
  try {
    await sendFiles();
    return call<T, P>(name, args, options);
  } finally {
    release();
  }
}

export interface Answer<T> {
  /** While `pending`, the answer to the previous question. */
  value?: T;
  error?: string | null;
  pending: boolean;
  /** The share done, from a function that reports it. */
  fraction?: number;
  /** Asks again. Set after a failure that may pass, such as a cut download. */
  retry?: () => void;
}

type Progress = Pick<Answer<unknown>, "fraction">;

/** Python's answer for `args`, asked again when they change or Python restarts. Null asks nothing. */
export function useAnswer<T>(name: string, args: object | null, background = false): Answer<T> {
  const [tries, setTries] = useState(0);
  const question = JSON.stringify([args, restarts.value, tries]);
  const [answer, setAnswer] = useState<Partial<Answer<T>> & { question?: string }>({});
  const [{ fraction }, setProgress] = useState<Progress>({});
  // A layout effect, so that the page is marked busy before the next paint.
  useLayoutEffect(() => {
    if (!args) return;
    const stop = new AbortController();
    setProgress({});
    ask<T, Progress>(name, args, { signal: stop.signal, background, onProgress: setProgress }).then(
      (value) => stop.signal.aborted || setAnswer({ question, value }),
      (error) => {
        if (stop.signal.aborted) return;
        const lasting = error instanceof PythonError && error.kind === "input";
        const retry = lasting ? undefined : () => setTries(tries + 1);
        setAnswer((last) => ({ question, value: last.value, error: messageOf(error), retry }));
      },
    );
    return () => stop.abort();
  }, [question]);
  if (!args) return { pending: false };
  const pending = answer.question !== question;
  return { ...answer, error: pending ? null : answer.error, pending, fraction };
}
