/** Everything the user has done in this view, as plain data. It is what gets saved. */

export type Task = "classification" | "regression" | "novelty";
export type Kind = "number" | "category" | "date" | "ignored";

/** A file that the page holds. `key` finds its bytes, in memory, in storage and in Python. */
export interface HeldFile {
  key: string;
  name: string;
}

/** A file and how to read it. The options are `read_table`'s. */
export interface Source extends HeldFile {
  /** Pasted cells and samples are in no file that the user has. */
  inline?: boolean;
  options: {
    sheet?: string;
    encoding?: string;
    separator?: string;
    decimal?: string;
    day_first?: boolean;
    header?: boolean;
    kinds?: Record<string, Kind>;
  };
}

export interface Settings {
  /** Null for the suggested column, "" for none. */
  target: string | null;
  /** Null for the one that the target suggests. */
  task: Task | null;
  tune: boolean;
  /** The kernels that tuning tries; null for the usual ones. */
  kernels: string[] | null;
  kernel: string;
  C: number;
  /** Null to set it from the data's spread. */
  gamma: number | null;
  degree: number;
  coef0: number;
  epsilon: number;
  nu: number;
  balanced: boolean;
  probability: boolean;
  scale: boolean;
  heldOutPercent: number;
  folds: number;
  seed: number;
  maxRows: number | null;
  /** The column of ids whose rows stay together. Null to look for one, "" for none. */
  group: string | null;
}

/** All that a training run depends on. */
export interface Job {
  table: Source;
  test: Source | null;
  settings: Settings;
}

/** The cross-validated score of one candidate; null if it could not be fitted. */
export interface Cell {
  candidate: number;
  score: number | null;
  error: string | null;
}

export interface Search {
  job: Job;
  /** Identifies the split and the candidates, so that cells are never set against others. */
  fingerprint: number;
  cells: Cell[];
}

export interface Model {
  file: HeldFile;
  /** How it was made. Null for a model opened from a file. */
  origin: Search | null;
}

export interface Work {
  table: Source | null;
  test: Source | null;
  settings: Settings;
  /** A search that has not led to a model yet. */
  search: Search | null;
  model: Model | null;
  /** The rows to predict; null for the table itself. */
  newRows: Source | null;
}

export const NO_WORK: Work = {
  table: null,
  test: null,
  search: null,
  model: null,
  newRows: null,
  settings: {
    target: null,
    task: null,
    tune: true,
    kernels: null,
    kernel: "rbf",
    C: 1,
    gamma: null,
    degree: 3,
    coef0: 0,
    epsilon: 0.1,
    nu: 0.05,
    balanced: false,
    probability: false,
    scale: true,
    heldOutPercent: 20,
    folds: 5,
    seed: 0,
    maxRows: null,
    group: null,
  },
};

export function jobOf({ table, test, settings }: Work): Job | null {
  return table && { table, test, settings };
}

export function sameJob(a: Job | null | undefined, b: Job | null | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function filesOf({ table, test, search, model, newRows }: Work): string[] {
  const inJobs = [search?.job, model?.origin?.job].flatMap((job) => [job?.table, job?.test]);
  const held = [table, test, newRows, model?.file, ...inJobs];
  return [...new Set(held.flatMap((file) => (file ? [file.key] : [])))];
}

/** A file's name without its extension, to name downloads after. */
export function stem(name: string): string {
  return name.replace(/(\.pysvm)?\.[^.]{1,6}$/, "");
}
