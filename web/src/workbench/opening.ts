/** Taking in a file: it replaces nothing until Python has read it. */
import { formatCount } from "../ui";
import type { Choices } from "./answers";
import { ask } from "./ask";
import { attempt, change, changeSettings, choosing, files, hold, tab, work } from "./state";
import { cancel } from "./training";
import type { Source } from "./work";

export type Role = "table" | "test" | "newRows";

const COPIED_AT_ONCE = 4_000_000;

function adoptTable(table: Source) {
  cancel();
  const aboutTheLastTable = { target: null, task: null, maxRows: null, group: null };
  const settings = { ...work.peek().settings, ...aboutTheLastTable };
  change({ table, test: null, search: null, settings });
  tab.value = "data";
}

/** A File stops being readable once it is changed on disk. Copying it whole would stall the page. */
async function copyOf(content: Blob): Promise<Blob> {
  const parts: Blob[] = [];
  for (let at = 0; at < content.size; at += COPIED_AT_ONCE) {
    parts.push(new Blob([await content.slice(at, at + COPIED_AT_ONCE).arrayBuffer()]));
  }
  return new Blob(parts);
}

async function open(name: string, content: Blob, role: Role) {
  const inline = !(content instanceof File);
  const { mostBytes } = await ask<Choices>("workbench.choices", {});
  if (content.size > mostBytes) {
    const [size, most] = [content.size, mostBytes].map((n) => formatCount(Math.ceil(n / 1e6)));
    throw new Error(`${name} is ${size} MB, and the limit is ${most} MB. Split it into parts.`);
  }
  const source = { ...hold(name, await copyOf(content)), inline, options: {} };
  try {
    const model = role === "newRows" ? work.peek().model : null;
    const kind = await ask<"table" | "model">("workbench.open_file", { source, model });
    if (kind === "model") {
      change({ model: { file: { key: source.key, name }, origin: null }, newRows: null });
      tab.value = "predict";
    } else if (role === "table") adoptTable(source);
    else change({ [role]: source });
    choosing.value = false;
  } catch (error) {
    files.delete(source.key);
    throw error;
  }
}

/** Opens a table in the given role, or a model file whatever the role. */
export function openFile(file: File, role: Role) {
  return attempt(`Reading ${file.name}…`, () => open(file.name, file, role));
}

export function openPasted(text: string, role: Role) {
  return attempt("Reading the cells…", () => open("pasted.tsv", new Blob([text]), role));
}

export function openSample(target: string) {
  return attempt("Reading the sample…", async () => {
    const content = await ask<Uint8Array<ArrayBuffer>>("workbench.sample", {});
    await open("penguins.csv", new Blob([content]), "table");
    changeSettings({ target });
  });
}
