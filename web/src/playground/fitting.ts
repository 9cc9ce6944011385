/** Refits on every change: a quick draft at once, then the exact answer when the hand rests. */
import { batch, effect, untracked } from "@preact/signals";
import { type Bounds, traceAhead } from "../plot";
import { holdBusy, latest, pythonReady, restarts } from "../runtime/python";
import type { Answer } from "./catalogue";
import { answer, bounds, NO_POINTS, pendingLink, type Scene, sampled, scene } from "./state";

const REST_MS = 90;

// A draft's work is bounded, so finishing it gives more frames than starting again would.
const lane = latest({ patience: 400 });

function accept(asked: Scene, reply: Answer, final: boolean) {
  const last = answer.peek();
  // An unfinished draft cannot know that the obstacle is gone.
  const isDoubtful = !final && last.message !== null && reply.numbers?.stop;
  const shown = isDoubtful ? { ...last, points: reply.points } : reply;
  batch(() => {
    answer.value = { ...shown, scene: asked, final };
    const now = scene.peek();
    // While a slider moves, points that are a step behind are better than none.
    const isNear = asked.settings.dataset === now.settings.dataset;
    if (!asked.points && isNear) sampled.value = reply.points;
  });
}

async function refit(asked: Scene, area: Bounds, superseded: AbortSignal) {
  const release = holdBusy();
  const request = { ...asked, bounds: area };
  try {
    // By the time that Python has loaded, the hand has long been at rest.
    if (pythonReady.peek()) {
      const draft = await lane<Answer>("playground.fit", { ...request, draft: true });
      if (!draft) return;
      accept(asked, draft, false);
      if (!superseded.aborted) await new Promise((resolve) => setTimeout(resolve, REST_MS));
      if (superseded.aborted) return;
    }
    const options = { signal: superseded };
    const exact = await lane<Answer>("playground.fit", { ...request, draft: false }, options);
    if (exact?.picture.field) await traceAhead(exact.picture.field);
    if (exact && !superseded.aborted) accept(asked, exact, true);
  } catch (error) {
    const empty = { picture: {}, numbers: null, machines: [], shown: null, heldOut: NO_POINTS };
    accept(asked, { ...empty, points: sampled.peek(), message: (error as Error).message }, true);
  } finally {
    release();
  }
}

/** Starts keeping `answer` up to date, and returns the way to stop. */
export function keepFitted(): () => void {
  const stop = effect(() => {
    const [asked, area] = [scene.value, bounds.value];
    restarts.value;
    if (pendingLink.value) return;
    const superseded = new AbortController();
    untracked(() => refit(asked, area, superseded.signal));
    return () => superseded.abort();
  });
  return () => {
    stop();
    lane.cancel();
  };
}
