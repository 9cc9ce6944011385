/** Brings saved work of an earlier version to today's shape. */
import type { SavedWork } from "./storage";
import type { Search, Work } from "./work";

/** Version 1 never kept a subject's rows together, and its runs must replay as they were made. */
function ungrouped(run: Search | null): Search | null {
  return run && { ...run, job: { ...run.job, settings: { ...run.job.settings, group: "" } } };
}

export function workIn({ version, work }: SavedWork): Work {
  if (version > 1) return work;
  return {
    ...work,
    settings: { ...work.settings, group: null },
    search: ungrouped(work.search),
    model: work.model && { ...work.model, origin: ungrouped(work.model.origin) },
  };
}
