/** Saved work in IndexedDB: one record a piece of work, and each file that it names stored once. */
import { createStore, promisifyRequest as done, type UseStore } from "idb-keyval";
import { filesOf, type Work } from "./work";

export const WORK_VERSION = 2;

export interface SavedWork {
  version: number;
  id: string;
  /** Changes with every save, so that a tab can tell when another has saved over its work. */
  revision: string;
  savedAt: number;
  /** The keys of the files in use. It is outside `work` so that any release can read it. */
  files: string[];
  work: Work;
}

const OPEN_WITHIN_MS = 10_000;
const opened = createStore("pysvm-workbench", "saved");

/** A browser short of space may never answer a request to open, which must not stall the view. */
const store: UseStore = (mode, use) =>
  new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("Storage does not answer.")), OPEN_WITHIN_MS);
    const begin = (saved: IDBObjectStore) => {
      clearTimeout(timer);
      return use(saved);
    };
    opened(mode, begin).then(resolve, reject);
  });

const startingWith = (prefix: string) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

export function newKey(): string {
  // crypto.randomUUID needs HTTPS, which a server on a local network may lack.
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

/** Newest first. */
export async function listSaved(): Promise<SavedWork[]> {
  const records = await store("readonly", (saved) => done(saved.getAll(startingWith("work:"))));
  return records.sort((a, b) => b.savedAt - a.savedAt);
}

export function readSavedFile(key: string): Promise<Blob | undefined> {
  return store("readonly", (saved) => done(saved.get(`file:${key}`)));
}

/**
 * Saves `work` over `previous`, all or nothing. If another tab has changed that record meanwhile,
 * the work gets a record of its own, so neither tab loses anything.
 */
export function save(work: Work, files: ReadonlyMap<string, Blob>, previous?: SavedWork) {
  return store("readwrite", async (saved): Promise<SavedWork> => {
    const committed = done(saved.transaction);
    try {
      const records: SavedWork[] = await done(saved.getAll(startingWith("work:")));
      const present = await done(saved.getAllKeys(startingWith("file:")));
      const current = records.find(({ id }) => id === previous?.id);
      const record: SavedWork = {
        version: WORK_VERSION,
        id: current && current.revision === previous?.revision ? current.id : newKey(),
        revision: newKey(),
        savedAt: Date.now(),
        files: filesOf(work),
        work,
      };
      const kept = [record, ...records.filter(({ id }) => id !== record.id)];
      const used = new Set(kept.flatMap(({ files }) => files).map((key) => `file:${key}`));
      for (const key of present) if (!used.has(key as string)) saved.delete(key);
      for (const key of record.files) {
        if (!present.includes(`file:${key}`)) saved.put(files.get(key), `file:${key}`);
      }
      saved.put(record, `work:${record.id}`);
      await committed;
      return record;
    } catch (error) {
      committed.catch(() => {});
      // A request that throws leaves the transaction open, with the deletions in it.
      if (!saved.transaction.error) saved.transaction.abort();
      throw error;
    }
  });
}

export function clearSaved(): Promise<void> {
  return store("readwrite", (saved) => {
    saved.clear();
    return done(saved.transaction);
  });
}
