/** What the page and a Python worker say to each other. */
import type { loadPyodide, PyodideConfig } from "pyodide";

export interface Download {
  url: string;
  bytes: number;
}

export interface PythonFiles {
  /** The folder of Pyodide's own scripts. */
  pyodide: string;
  wasm: Download;
  /** The modules that the first fit needs. */
  startup: Download[];
  /** Every other module, by the address of the pack that holds it. */
  onDemand: Record<string, string[]>;
}

export interface Binaries {
  wasm: WebAssembly.Module;
  startup: ArrayBuffer[];
}

/** What a worker's first script passes to `self.launch`. */
export interface Launch {
  loadPyodide: typeof loadPyodide;
  createPyodideModule: PyodideConfig["createPyodideModule"];
  page: string;
  onDemand: PythonFiles["onDemand"];
}

export type FailureKind = "input" | "memory" | "download" | "bug" | "stopped";

/** One answer of `Job.advance` in pysvm/app/bridge.py. */
export type Reply =
  | { type: "paused" }
  | { type: "progress" | "result"; value: unknown }
  | { type: "failure"; kind: FailureKind; message: string; traceback?: string };

export interface Call {
  id: number;
  name: string;
  args: object;
  background: boolean;
  lane?: number;
}

export type ToWorker =
  ({ type: "boot" } & Binaries) | ({ type: "call" } & Call) | { type: "cancel"; id: number };

export type FromWorker =
  | { type: "alive"; lock: string }
  | { type: "ready" }
  | { type: "died"; reason: string }
  | ({ id: number } & (Reply | { type: "cancelled" }));
