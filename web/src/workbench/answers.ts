/** What pysvm/app/workbench*.py answer. */
import type { Bounds, Numbers, Picture, Points } from "../plot";
import type { Option } from "../ui";
import type { Kind, Task } from "./work";

export interface Choices {
  kernels: { name: string; label: string; parameters: string[] }[];
  usualKernels: string[];
  encodings: Option<string>[];
  samples: { label: string; target: string }[];
  mostBytes: number;
  limits: string;
}

export interface Rows {
  columns: string[];
  rows: string[][];
  /** How many of the columns, from the left, are the model's. */
  answers: number;
}

export interface ColumnPreview {
  name: string;
  kind: Kind;
  /** Why it is ignored, or else its range or its number of categories. */
  summary: string;
  missing: number;
  cells: string[];
}

export interface Preview {
  rowCount: number;
  columnCount: number;
  pageSize: number;
  columns: ColumnPreview[];
  notes: string[];
  format: "text" | "workbook" | "libsvm";
  hasDates: boolean;
  encoding: string | null;
  header: boolean;
  sheet: string | null;
  sheets: string[];
}

export interface Goal {
  names: string[];
  target: string | null;
  task: Task;
  /** The column of ids that groups the rows, which the model does not see. */
  subject: string | null;
  /** Whether a search on this table would have pieces for several workers. */
  splitsSearch: boolean;
  valid: boolean;
  /** What will be learnt or, if not `valid`, why it cannot be. */
  summary: string;
}

/** The search's candidates for one kernel: `candidates[row][column]`, γ down and C across. */
export interface KernelMap {
  label: string;
  gammas: (number | string)[];
  costs: number[];
  candidates: number[][];
}

export interface Plan {
  fingerprint: number;
  maps: KernelMap[];
  pieces: number[][];
  /** How the cells are scored, in a sentence. */
  method: string;
  percent: boolean;
}

export interface Estimate {
  rows: number;
  searchSeconds: number;
  fitSeconds: number;
  /** Set when the page will not train on all the rows. */
  refusal: string | null;
  subsample: { rows: number; seconds: number } | null;
}

export interface Curves {
  label: string;
  falseRate: Numbers;
  recall: Numbers;
  precision: Numbers;
  rocArea: number;
  averagePrecision: number;
  share: number;
}

export interface Confusion {
  labels: string[];
  counts: number[][];
  precision: Numbers;
  recall: Numbers;
}

export interface Residuals {
  actual: Numbers;
  predicted: Numbers;
  residual: Numbers;
  meanAbsolute: number;
  rootMeanSquare: number;
}

export interface Score {
  name: string;
  value: number;
  low: number;
  high: number;
  baseline: number;
  baseline_rule: string;
  rows: number;
}

export interface Report {
  task: Task;
  score: Score;
  percent: boolean;
  trainRows: number;
  chosen: number | null;
  warnings: string[];
  notes: string[];
  worst: Rows;
  confusion?: Confusion;
  curves?: Curves[];
  residuals?: Residuals;
  histogram?: { edges: Numbers; counts: Numbers };
}

export interface Importance {
  names: string[];
  drops: Numbers;
  spreads: Numbers;
  percent: boolean;
  measure: string;
  method: string;
}

export interface Slice {
  axes: string[];
  shown: [number, number];
  bounds: Bounds;
  points: Points;
  picture: Picture;
  legend: string[];
  caption: string;
}

export interface ModelFacts {
  summary: string;
  fields: { name: string; choices: string[]; hint: string }[];
}

export interface Predictions extends Rows {
  rowCount: number;
  summary: string;
  notes: string[];
}
