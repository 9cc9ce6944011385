/** Keeps the work in this browser: restores it on arrival and saves every change. */
import { signal } from "@preact/signals";
import { holdBusy } from "../runtime/python";
import { notify } from "../shell/notices";
import { sendFiles } from "./ask";
import { workIn } from "./migration";
import { files, problem, status, tab, work } from "./state";
import {
  clearSaved,
  listSaved,
  readSavedFile,
  type SavedWork,
  save,
  WORK_VERSION,
} from "./storage";
import { filesOf, NO_WORK, type Work } from "./work";

const OWN_RECORD = "pysvm-workbench-record";
const STILL_HERE = "Your work is still in this tab: use “Save model” before you close it.";
const FULL = `This browser's storage is full, so your latest work will not survive a reload. ${STILL_HERE}`;
const BLOCKED = `This browser blocks storage, so your work will not survive a reload. ${STILL_HERE}`;
const OTHER_TAB =
  "Another tab has this work open, or has changed it. Nothing is lost: this tab now saves a copy of its own.";
const NEWER =
  "Your saved work comes from a newer version of this page. It is untouched: reload to update.";

export const restored = signal(false);
export const saveState = signal<"nothing" | "saving" | "saved" | "failed">("nothing");
/** What other tabs have saved. */
export const otherWork = signal<SavedWork[]>([]);

let record: SavedWork | undefined;
let unlock: (() => void) | undefined;
let lastSaved: Work = NO_WORK;
let queue: Promise<unknown> = Promise.resolve();

function inTurn(step: () => Promise<void>): Promise<void> {
  const release = holdBusy();
  const result = queue.then(step).finally(release);
  queue = result.catch(() => {});
  return result;
}

/** Session storage is per tab, so each tab comes back to its own work after a reload. */
function ownRecord(id?: string): string | null {
  try {
    if (id) sessionStorage.setItem(OWN_RECORD, id);
    return sessionStorage.getItem(OWN_RECORD);
  } catch {
    return null;
  }
}

/** Every tab holds a shared lock on the record that it shows. Plain HTTP has no locks. */
async function markOpen(id: string) {
  unlock?.();
  await new Promise<void>((held) => {
    const hold = () =>
      new Promise<void>((release) => {
        unlock = release;
        held();
      });
    const request = navigator.locks?.request(`pysvm-work:${id}`, { mode: "shared" }, hold);
    Promise.resolve(request).then(held, held);
  });
}

async function openElsewhere({ id }: SavedWork): Promise<boolean> {
  const locks = await navigator.locks?.query().catch(() => undefined);
  return (locks?.held ?? []).filter(({ name }) => name === `pysvm-work:${id}`).length > 1;
}

async function adopt(saved: SavedWork) {
  if (saved.id !== record?.id) await markOpen(saved.id);
  record = saved;
  ownRecord(saved.id);
  saveState.value = work.peek() === lastSaved ? "saved" : "saving";
  const all = await listSaved();
  otherWork.value = all.filter(({ id, version }) => id !== saved.id && version <= WORK_VERSION);
}

async function load(saved: SavedWork) {
  for (const key of saved.files) {
    const blob = await readSavedFile(key);
    if (!blob) return notify("That saved work is no longer complete, so it was not opened.");
    files.set(key, blob);
  }
  lastSaved = workIn(saved);
  work.value = lastSaved;
  tab.value = saved.work.search || saved.work.model?.origin ? "results" : "data";
  if (!saved.work.table) tab.value = "predict";
  await adopt(saved);
}

async function saveLatest() {
  const current = work.peek();
  if (current === lastSaved) return;
  try {
    // The files of this moment: the next change may drop some before they are written.
    const blobs = new Map(files);
    const shared = record && (await openElsewhere(record));
    const saved = await save(current, blobs, shared ? undefined : record);
    if (record && saved.id !== record.id) notify(OTHER_TAB);
    lastSaved = current;
    await adopt(saved);
  } catch (error) {
    saveState.value = "failed";
    notify(error instanceof Error && error.name === "QuotaExceededError" ? FULL : BLOCKED);
  }
}

export function resume(saved: SavedWork): Promise<void> {
  return inTurn(() => load(saved));
}

/** Forgets the work, here and in storage. */
export function clearEverything(): Promise<void> {
  return inTurn(async () => {
    const stored = record !== undefined || otherWork.peek().length > 0;
    await clearSaved().catch((error) => {
      if (stored) throw error;
    });
    lastSaved = NO_WORK;
    work.value = NO_WORK;
    record = undefined;
    otherWork.value = [];
    saveState.value = "nothing";
    problem.value = null;
    status.value = "";
    await sendFiles();
  });
}

let inUse: string[] = [];
work.subscribe((current) => {
  const wanted = filesOf(current);
  for (const key of inUse) if (!wanted.includes(key)) files.delete(key);
  inUse = wanted;
  if (current === lastSaved || !restored.peek()) return;
  if (saveState.peek() !== "failed") saveState.value = "saving";
  inTurn(saveLatest);
});

addEventListener("beforeunload", (event) => {
  if (work.peek() !== lastSaved && saveState.peek() !== "saved") event.preventDefault();
});

inTurn(async () => {
  // Blocked storage is reported at the first save, when there is something to lose.
  const all = await listSaved().catch(() => []);
  const saved = all.find(({ id }) => id === ownRecord()) ?? all.at(0);
  if (saved && saved.version > WORK_VERSION) notify(NEWER);
  else if (saved) await load(saved);
}).finally(() => {
  restored.value = true;
});
