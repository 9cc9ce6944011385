import { contours } from "d3-contour";
import { cssColor, type Palette } from "../ui";
import type { Frame } from "./frame";
import { colorOf, MARGIN_DASH } from "./symbols";
import type { Curve, Field, Numbers } from "./types";

type Rings = number[][][];

/**
 * The field as a small image, one pixel a value, which the canvas then scales smoothly. Each class's
 * colour deepens with |f|, and the band between the margins is a step paler.
 */
function tint(field: Field, palette: Palette): HTMLCanvasElement {
  const { width, height, values } = field;
  const image = new ImageData(width, height);
  const [pixels, ground] = [image.data, palette.ground];
  const step = field.kind === "sides" && field.margins ? 0.07 : 0;
  for (let i = 0; i < values.length; i++) {
    const label = field.kind === "sides" ? field.classes[values[i] > 0 ? 1 : 0] : field.winners[i];
    const color = colorOf(palette, label);
    const size = Math.abs(values[i]);
    const inBand = Math.min(Math.max(10 * (1.05 - size), 0), 1);
    const share = (0.17 + (0.21 * size) / (size + 1.5) - step * inBand) * (label < 0 ? 0.3 : 1);
    pixels[4 * i] = ground[0] + share * (color[0] - ground[0]);
    pixels[4 * i + 1] = ground[1] + share * (color[1] - ground[1]);
    pixels[4 * i + 2] = ground[2] + share * (color[2] - ground[2]);
    pixels[4 * i + 3] = 255;
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** The rings round where `values` reach `level`, in units of cells. */
function ringsOf({ width, height }: Field, values: Numbers, level: number): Rings {
  const tracer = contours().size([width, height]);
  return tracer.contour(values as number[], level).coordinates.flat();
}

function outline({ width, height }: Field, rings: Rings): Path2D {
  const path = new Path2D();
  // The rim is pushed well outside, so that a thick line along it never shows.
  const beyond = (at: number, size: number) => (at <= 0 ? -3 : at >= size ? size + 3 : at);
  for (const ring of rings) {
    path.moveTo(beyond(ring[0][0], width), beyond(ring[0][1], height));
    for (const [x, y] of ring) path.lineTo(beyond(x, width), beyond(y, height));
  }
  return path;
}

interface Lines {
  boundaries: Path2D[];
  margins: Path2D[];
}

/** Pauses after each contour. */
function* trace(field: Field): Generator<void, Lines> {
  const { values } = field;
  const lines: Lines = { boundaries: [], margins: [] };
  const at = (level: number, of: Numbers = values) => outline(field, ringsOf(field, of, level));
  if (field.kind === "sides") {
    for (const level of field.margins ? [0, -1, 1] : [0]) {
      (level ? lines.margins : lines.boundaries).push(at(level));
      yield;
    }
    return lines;
  }
  const clearance = field.clearance ?? values;
  const signed = new Float32Array(values.length);
  // One class's border is made of the others' borders.
  for (const label of [...new Set(Array.from(field.winners))].slice(1)) {
    for (let i = 0; i < signed.length; i++) {
      signed[i] = (field.winners[i] === label ? 1 : -1) * (clearance[i] + 1e-9);
    }
    lines.boundaries.push(at(0, signed));
    yield;
  }
  return lines;
}

const traced = new WeakMap<Field, Lines>();
const tinted = new WeakMap<Field, { palette: Palette; image: HTMLCanvasElement }>();

/** Traces a fine field one contour a task, so that the frame that first draws it stays short. */
export async function traceAhead(field: Field) {
  const steps = trace(field);
  let step = steps.next();
  for (; !step.done; step = steps.next()) await new Promise((resume) => setTimeout(resume));
  traced.set(field, step.value);
}

function linesOf(field: Field): Lines {
  const known = traced.get(field);
  if (known) return known;
  const steps = trace(field);
  let step = steps.next();
  while (!step.done) step = steps.next();
  traced.set(field, step.value);
  return step.value;
}

function imageOf(field: Field, palette: Palette): HTMLCanvasElement {
  const known = tinted.get(field);
  if (known?.palette === palette) return known.image;
  const image = tint(field, palette);
  tinted.set(field, { palette, image });
  return image;
}

function strokeLines(
  ctx: CanvasRenderingContext2D,
  frame: Frame,
  palette: Palette,
  boundaries: Path2D[],
  margins: Path2D[],
) {
  const small = Math.min(frame.width, frame.height) < 300;
  ctx.lineJoin = "round";
  ctx.strokeStyle = cssColor(palette.ink, 0.6);
  ctx.lineWidth = 1;
  ctx.setLineDash(MARGIN_DASH);
  for (const path of margins) ctx.stroke(path);
  ctx.setLineDash([]);
  ctx.strokeStyle = cssColor(palette.ink);
  ctx.lineWidth = small ? 1.5 : 2.25;
  for (const path of boundaries) ctx.stroke(path);
}

/** From cells to pixels. Values sit at the middles of cells, for the image and for d3 alike. */
function cellsToPixels(frame: Frame, { bounds, width, height }: Field): DOMMatrix {
  const [left, bottom] = [frame.px(bounds[0]), frame.py(bounds[2])];
  const dx = (frame.px(bounds[1]) - left) / (width - 1);
  const dy = (frame.py(bounds[3]) - bottom) / (height - 1);
  return new DOMMatrix([dx, 0, 0, dy, left - dx / 2, bottom - dy / 2]);
}

function placed(path: Path2D, toPixels: DOMMatrix): Path2D {
  const moved = new Path2D();
  moved.addPath(path, toPixels);
  return moved;
}

/** Contours close outside the field; this hides that. */
function clipTo(ctx: CanvasRenderingContext2D, frame: Frame, { bounds }: Field) {
  const [left, right] = [bounds[0], bounds[1]].map((x) => Math.round(frame.px(x)));
  const [bottom, top] = [bounds[2], bounds[3]].map((y) => Math.round(frame.py(y)));
  ctx.beginPath();
  ctx.rect(left, top, right - left, bottom - top);
  ctx.clip();
}

export function paintField(
  ctx: CanvasRenderingContext2D,
  frame: Frame,
  palette: Palette,
  field: Field,
) {
  const { boundaries, margins } = linesOf(field);
  const toPixels = cellsToPixels(frame, field);
  const place = (path: Path2D) => placed(path, toPixels);
  ctx.save();
  clipTo(ctx, frame, field);
  ctx.save();
  ctx.transform(toPixels.a, 0, 0, toPixels.d, toPixels.e, toPixels.f);
  ctx.drawImage(imageOf(field, palette), 0, 0);
  ctx.restore();
  strokeLines(ctx, frame, palette, boundaries.map(place), margins.map(place));
  ctx.restore();
}

/** Strokes one contour of a field, and returns its pixel nearest to the middle, for a label. */
export function strokeContour(
  ctx: CanvasRenderingContext2D,
  frame: Frame,
  field: Field,
  level: number,
): DOMPoint | undefined {
  const toPixels = cellsToPixels(frame, field);
  const rings = ringsOf(field, field.values, level);
  ctx.save();
  clipTo(ctx, frame, field);
  ctx.stroke(placed(outline(field, rings), toPixels));
  ctx.restore();
  const offCentre = ([x, y]: number[]) => Math.hypot(x / field.width - 0.5, y / field.height - 0.5);
  const nearest = rings.flat().sort((a, b) => offCentre(a) - offCentre(b))[0];
  if (!nearest || offCentre(nearest) > 0.47) return undefined;
  return toPixels.transformPoint({ x: nearest[0], y: nearest[1] });
}

export function paintCurve(
  ctx: CanvasRenderingContext2D,
  frame: Frame,
  palette: Palette,
  { xs, values, epsilon }: Curve,
) {
  // Dashing a line that runs far off the canvas takes time in proportion to its length.
  const near = (y: number) => Math.min(Math.max(frame.py(y), -frame.height), 2 * frame.height);
  const corners = (offset: number) =>
    Array.from(xs, (x, i) => `${frame.px(x)} ${near(values[i] + offset)}`);
  const [lower, middle, upper] = [-epsilon, 0, epsilon].map(corners);
  const through = (places: string[]) => new Path2D(`M${places.join("L")}`);
  ctx.fillStyle = cssColor(palette.classes[1], palette.dark ? 0.22 : 0.14);
  ctx.fill(through([...lower, ...upper.toReversed()]));
  strokeLines(ctx, frame, palette, [through(middle)], [through(lower), through(upper)]);
}
