/** The side panel: which data, what to predict, and the Train button. */
import { useState } from "preact/hooks";
import { Button, Notice, Section, Select } from "../ui";
import type { Choices, Goal } from "./answers";
import { useAnswer } from "./ask";
import { MoreSettings } from "./MoreSettings";
import { Failure, FileButton } from "./parts";
import { clearEverything, otherWork, resume, saveState } from "./persistence";
import { useWarmPool } from "./searchPool";
import { attempt, changeSettings, choosing, work } from "./state";
import { activity, cancel, train } from "./training";
import { jobOf, type Source, sameJob, type Task } from "./work";

const TASKS: { value: Task; label: string }[] = [
  { value: "classification", label: "Classification" },
  { value: "regression", label: "Regression" },
  { value: "novelty", label: "Novelty detection" },
];

const SAVE_STATES = {
  nothing: "",
  saving: "Saving in this browser…",
  saved: "Saved in this browser only.",
  failed: "Not saved: this work will not survive a reload.",
};

function WhatToPredict({ table, choices }: { table: Source; choices?: Choices }) {
  const { target, task, group } = work.value.settings;
  const answer = useAnswer<Goal>("workbench.goal", { table, target, task, group });
  const goal = answer.value;
  const [busy, job] = [activity.value !== null, jobOf(work.value)];
  const untrained = !busy && !sameJob(work.value.model?.origin?.job, job);
  useWarmPool(untrained && work.value.settings.tune && Boolean(goal?.splitsSearch), job);
  if (!goal) return answer.retry ? <Failure answer={answer} /> : null;
  const targets = [
    ...goal.names.map((name) => ({ value: name, label: name })),
    { value: "", label: "None: find unusual rows" },
  ];
  return (
    <>
      <Section title="What to predict">
        <Select
          label="Target"
          value={goal.target ?? ""}
          options={targets}
          disabled={busy}
          onChange={(target) => changeSettings({ target, task: null })}
        />
        <Select
          label="Task"
          value={task ?? goal.task}
          options={TASKS}
          disabled={busy || goal.target === null}
          onChange={(task) => changeSettings({ task })}
        />
        {goal.valid ? (
          <p class="hint">{goal.summary}</p>
        ) : (
          <Notice tone="warning">{goal.summary}</Notice>
        )}
      </Section>
      <Button
        variant="primary"
        class="wb-train"
        aria-disabled={busy}
        onClick={() => busy || train()}
      >
        Train
      </Button>
      {choices && <MoreSettings goal={goal} choices={choices} disabled={busy} />}
    </>
  );
}

function Saved() {
  const [confirming, setConfirming] = useState(false);
  const clear = () => {
    cancel();
    attempt("", clearEverything);
  };
  return (
    <div class="stack wb-saved">
      <p class="hint">{SAVE_STATES[saveState.value]}</p>
      {otherWork.value.map((saved) => (
        <Button
          key={saved.id}
          class="wb-other"
          disabled={activity.value !== null || saveState.value === "failed"}
          onClick={() => attempt("", () => resume(saved))}
        >
          Open other work: {(saved.work.table ?? saved.work.model?.file)?.name},{" "}
          {new Date(saved.savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
        </Button>
      ))}
      <div class="row">
        <Button icon={confirming ? undefined : "trash"} onClick={() => setConfirming(!confirming)}>
          {confirming ? "Keep my work" : "Clear my data"}
        </Button>
        {confirming && (
          <Button class="wb-danger" onClick={clear}>
            Delete everything
          </Button>
        )}
      </div>
      {confirming && (
        <Notice tone="warning">
          This removes every table, setting and model that this view keeps in this browser.
        </Notice>
      )}
    </div>
  );
}

export function Setup({ choices }: { choices?: Choices }) {
  const { table } = work.value;
  return (
    <>
      <div class="wb-setup">
        <Section
          title="Table"
          actions={
            <Button
              variant="quiet"
              class="wb-link"
              onClick={() => {
                choosing.value = true;
              }}
            >
              Paste or sample…
            </Button>
          }
        >
          <p class="wb-file">{table?.name ?? "None yet"}</p>
          <div class="row">
            <FileButton as="table">{table ? "Change file" : "Choose a file"}</FileButton>
            <FileButton as="table">Open a model</FileButton>
          </div>
        </Section>
        {table && <WhatToPredict key={table.key} table={table} choices={choices} />}
      </div>
      <Saved />
    </>
  );
}
