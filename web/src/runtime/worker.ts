/** A Python worker: runs the page's calls in slices, so that they share it and can be cancelled. */
import { boot } from "./boot";
import type { Interpreter, Job } from "./interpreter";
import type { Binaries, Call, FromWorker, Launch, ToWorker } from "./messages";

/** How long background work rests between slices while the user waits for something else. */
const BACKGROUND_REST_MS = 40;

const running = new Map<number, { job: Job; background: boolean }>();
/** For each lane that is busy, the call that waits its turn. */
const lanes = new Map<number, Call | undefined>();
let python: Interpreter;
let receiveBinaries: (binaries: Binaries) => void;
const binaries = new Promise<Binaries>((resolve) => {
  receiveBinaries = resolve;
});

function post(message: FromWorker) {
  self.postMessage(message);
}

// Only a real task lets a waiting message in: promises and scheduler.yield() do not.
const ticks = new MessageChannel();
const sleepers: Array<() => void> = [];
ticks.port1.onmessage = () => sleepers.shift()?.();

function takeTurns(background: boolean): Promise<void> {
  return new Promise((resume) => {
    if (background && [...running.values()].some((other) => !other.background)) {
      setTimeout(resume, BACKGROUND_REST_MS);
    } else {
      sleepers.push(resume);
      ticks.port2.postMessage(null);
    }
  });
}

async function run(id: number, job: Job, background: boolean) {
  running.set(id, { job, background });
  while (running.has(id)) {
    const reply = job.advance();
    if (reply.type !== "paused") post({ id, ...reply });
    if (reply.type === "result" || reply.type === "failure") end(id);
    else await takeTurns(background);
  }
}

function end(id: number) {
  running.get(id)?.job.close();
  running.delete(id);
}

/** A killed worker fires no event, but the browser frees its locks, and the page waits for that. */
function holdLockForLife() {
  const lock = `pysvm-worker-${Math.random()}`;
  navigator.locks
    ?.request(lock, () => new Promise(() => post({ type: "alive", lock })))
    .catch(() => {});
}

async function launch(parts: Launch) {
  holdLockForLife();
  python = await boot(parts, binaries);
  post({ type: "ready" });
}

/** A Blob argument is read here, since making room for a large one would stall the page. */
async function begin({ id, name, args, background }: Call) {
  const values = Object.entries(args);
  try {
    for (const entry of values) {
      if (entry[1] instanceof Blob) entry[1] = new Uint8Array(await entry[1].arrayBuffer());
    }
  } catch (error) {
    const message = `The browser could not read the file: ${(error as Error).message}`;
    return post({ id, type: "failure", kind: "input", message });
  }
  return run(id, python.begin(name, Object.fromEntries(values)), background);
}

/** Calls wait here, so that the next starts at once even while the page is busy painting. */
async function enter(lane: number, call: Call) {
  const [isBusy, overtaken] = [lanes.has(lane), lanes.get(lane)];
  lanes.set(lane, call);
  if (overtaken) post({ type: "cancelled", id: overtaken.id });
  if (isBusy) return;
  for (let next = lanes.get(lane); next; next = lanes.get(lane)) {
    lanes.set(lane, undefined);
    await begin(next);
    await takeTurns(false);
  }
  lanes.delete(lane);
}

function cancel(id: number) {
  end(id);
  for (const [lane, waiting] of lanes) if (waiting?.id === id) lanes.set(lane, undefined);
  post({ type: "cancelled", id });
}

async function handle(message: ToWorker) {
  switch (message.type) {
    case "boot":
      return receiveBinaries(message);
    case "call":
      return message.lane ? enter(message.lane, message) : begin(message);
    case "cancel":
      return cancel(message.id);
  }
}

/** Python's own exceptions come back as replies, so what is thrown has broken the interpreter. */
function die(error: unknown) {
  post({ type: "died", reason: String(error) });
}

Object.assign(self, {
  launch: (parts: Launch) => launch(parts).catch(die),
  onmessage: ({ data }: MessageEvent<ToWorker>) => handle(data).catch(die),
});
