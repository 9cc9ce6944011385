export { traceAhead } from "./fieldLayer";
export { type Frame, HOME_BOUNDS, HOME_VIEW, shifted, type View } from "./frame";
export { classEntry, LEGEND, Legend, type LegendEntry, Sign } from "./Legend";
export type { Drawing, Overlay } from "./paint";
export { editWithKey, POINT_KEYS_HELP } from "./pointKeys";
export { paintHalo } from "./pointLayer";
export { ScenePlot } from "./ScenePlot";
export * from "./types";
