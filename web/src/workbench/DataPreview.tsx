/** The table as it was understood, with the means to correct that. */
import { useState } from "preact/hooks";
import { Button, formatCount, Notice, type Option, plural, Select } from "../ui";
import type { ColumnPreview, Goal, Preview } from "./answers";
import { useAnswer } from "./ask";
import { Notes, Scroller, Waiting } from "./parts";
import { ReadingOptions } from "./ReadingOptions";
import { change, changeSettings, work } from "./state";
import type { Kind, Source } from "./work";

const KINDS: { value: Kind; label: string }[] = [
  { value: "number", label: "Number" },
  { value: "category", label: "Category" },
  { value: "date", label: "Date" },
  { value: "ignored", label: "Ignored" },
];

function Columns(props: { columns: ColumnPreview[]; source: Source }) {
  const { columns, source } = props;
  const { kinds } = source.options;
  const { target, task, group } = work.value.settings;
  const goal = useAnswer<Goal>("workbench.goal", { table: source, target, task, group }).value;
  const look = ({ name, kind }: ColumnPreview) => {
    if (name === goal?.target) return "wb-answer";
    return kind === "ignored" || name === goal?.subject ? "wb-ignored" : undefined;
  };
  const setKind = (name: string, kind: Kind) =>
    change({
      table: { ...source, options: { ...source.options, kinds: { ...kinds, [name]: kind } } },
    });
  return (
    <Scroller label="Preview of the table" class="wb-preview">
      <table class="table wb-rows">
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.name} scope="col" class={look(column)}>
                <span class="wb-name" title={column.name}>
                  {column.name}
                </span>
                <Select
                  hideLabel
                  label={`Read ${column.name} as`}
                  value={column.kind}
                  options={KINDS}
                  onChange={(kind) => setKind(column.name, kind)}
                />
                <span class="hint wb-about">
                  {column.name === goal?.target && <strong>Target: </strong>}
                  {column.summary}
                  {column.missing > 0 && <em>{formatCount(column.missing)} missing</em>}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {columns[0]?.cells.map((_, row) => (
            <tr key={row}>
              {columns.map((column) => (
                <td key={column.name} class={look(column)}>
                  {column.cells[row]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function DataPreview({
  source,
  encodings,
}: {
  source: Source;
  encodings: Option<string>[];
}) {
  const [first, setFirst] = useState(0);
  const answer = useAnswer<Preview>("workbench.preview", { source, first });
  const preview = answer.value;
  const reread = (options: Source["options"]) => {
    setFirst(0);
    change({ table: { ...source, options } });
    const renaming = ["sheet", "encoding", "separator", "header"] as const;
    if (renaming.some((name) => options[name] !== source.options[name])) {
      changeSettings({ target: null, task: null });
    }
  };
  const failure = answer.error && !answer.retry && (
    <Notice tone="error">
      <div class="wb-spread">
        <span>{answer.error}</span>
        <Button onClick={() => reread({})}>Read it as at first</Button>
      </div>
    </Notice>
  );
  if (!preview) return failure || <Waiting answer={answer}>Reading the table…</Waiting>;
  const { rowCount, columnCount, pageSize, columns } = preview;
  return (
    <section class="card wb-data" aria-busy={answer.pending}>
      <div class="wb-card-head">
        <h2>
          {plural(rowCount, "row")}, {plural(columnCount, "column")}
        </h2>
        <ReadingOptions
          preview={preview}
          options={source.options}
          encodings={encodings}
          onChange={reread}
        />
      </div>
      {failure}
      <Notes notes={preview.notes} />
      <Columns columns={columns} source={source} />
      <div class="wb-spread">
        <p class="hint">
          {rowCount > columns[0].cells.length && `The first ${columns[0].cells.length} rows. `}
          Missing cells are filled in when you train; ignored columns play no part.
        </p>
        {columnCount > pageSize && (
          <div class="row">
            <span class="hint">
              Columns {formatCount(first + 1)} to {formatCount(first + columns.length)}
            </span>
            <Button
              icon="back"
              label="Earlier columns"
              disabled={first === 0}
              onClick={() => setFirst(first - pageSize)}
            />
            <Button
              icon="forward"
              label="Later columns"
              disabled={first + pageSize >= columnCount}
              onClick={() => setFirst(first + pageSize)}
            />
          </div>
        )}
      </div>
    </section>
  );
}
