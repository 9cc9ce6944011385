/** How the views reach Python. */
export type { CallOptions } from "./connection";
export { isAbort, PythonError } from "./errors";
export { type Lane, latest } from "./latest";
export { coolPool, openPool, type Pool, warmPool } from "./pool";
export { call, restarts } from "./session";
export { holdBusy, pythonReady } from "./state";
