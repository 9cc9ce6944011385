import { Button, LogSlider, NumberField, type Option, Section, Select, Toggle } from "../ui";
import type { Choices, Goal } from "./answers";
import { FileButton } from "./parts";
import { FileReading } from "./ReadingOptions";
import { change, changeSettings, work } from "./state";
import type { Settings, Task } from "./work";

type KeyOf<T> = { [K in keyof Settings]: Settings[K] extends T ? K : never }[keyof Settings];

const number = (key: KeyOf<number>) => ({
  value: work.value.settings[key],
  onChange: (value: number) => changeSettings({ [key]: value }),
});

const flag = (key: KeyOf<boolean>) => ({
  checked: work.value.settings[key],
  onChange: (checked: boolean) => changeSettings({ [key]: checked }),
});

const POSITIVE = [1e-12, 1e12] as const;

function KernelsToTry({ choices }: { choices: Choices }) {
  const chosen = work.value.settings.kernels ?? choices.usualKernels;
  return (
    <fieldset class="row wb-group" aria-label="Kernels to try">
      {choices.kernels.map(({ name, label }) => (
        <Toggle
          key={name}
          label={label}
          checked={chosen.includes(name)}
          disabled={chosen.length === 1 && chosen[0] === name}
          onChange={(on) =>
            changeSettings({ kernels: on ? [...chosen, name] : chosen.filter((k) => k !== name) })
          }
        />
      ))}
    </fieldset>
  );
}

function OneKernel({ task, choices }: { task: Task; choices: Choices }) {
  const { kernel, gamma } = work.value.settings;
  const uses = choices.kernels.find(({ name }) => name === kernel)?.parameters ?? [];
  return (
    <>
      <Select
        label="Kernel"
        value={kernel}
        options={choices.kernels.map(({ name, label }) => ({ value: name, label }))}
        onChange={(kernel) => changeSettings({ kernel })}
      />
      {task === "novelty" ? (
        <LogSlider
          label="nu"
          caption="ν"
          min={0.001}
          max={0.5}
          limits={[1e-6, 1]}
          {...number("nu")}
        />
      ) : (
        <LogSlider label="C" min={0.01} max={1000} limits={POSITIVE} {...number("C")} />
      )}
      {uses.includes("gamma") && (
        <Toggle
          label="Set γ from the data's spread"
          checked={gamma === null}
          onChange={(on) => changeSettings({ gamma: on ? null : 0.1 })}
        />
      )}
      {uses.includes("gamma") && gamma !== null && (
        <LogSlider
          label="gamma"
          caption="γ"
          min={0.001}
          max={100}
          limits={POSITIVE}
          value={gamma}
          onChange={(gamma) => changeSettings({ gamma })}
        />
      )}
      {uses.includes("degree") && (
        <NumberField label="Degree" integer min={1} max={10} {...number("degree")} />
      )}
      {uses.includes("coef0") && <NumberField label="Constant r" {...number("coef0")} />}
    </>
  );
}

function KeepTogether({ columns }: { columns: string[] }) {
  const groups = [null, "", ...columns];
  const labels = ["Automatic", "Nothing", ...columns];
  return (
    <Select
      label="Group by"
      value={groups.indexOf(work.value.settings.group)}
      options={labels.map((label, value) => ({ value, label }))}
      onChange={(place) => changeSettings({ group: groups[place] })}
    />
  );
}

function Scoring(props: { tuning: boolean; columns: string[]; encodings: Option<string>[] }) {
  const { tuning, columns, encodings } = props;
  const { test, settings } = work.value;
  return (
    <Section title="Scoring">
      {test ? (
        <div class="wb-spread">
          <span class="wb-file">Test file: {test.name}</span>
          <Button
            icon="close"
            label="Remove the test file"
            onClick={() => change({ test: null })}
          />
        </div>
      ) : (
        <>
          <NumberField label="Held out (%)" min={1} max={90} {...number("heldOutPercent")} />
          <FileButton as="test">Test on a second file</FileButton>
        </>
      )}
      {test && (
        <fieldset class="row wb-group" aria-label="How to read the test file">
          <FileReading source={test} encodings={encodings} onChange={(test) => change({ test })} />
        </fieldset>
      )}
      <KeepTogether columns={columns} />
      {tuning && <NumberField label="Folds" integer min={2} max={20} {...number("folds")} />}
      <NumberField label="Seed" integer min={0} max={1e9} {...number("seed")} />
      <Toggle
        label="Use a subsample"
        checked={settings.maxRows !== null}
        onChange={(on) => changeSettings({ maxRows: on ? 5000 : null })}
      />
      {settings.maxRows !== null && (
        <NumberField
          label="Rows to train on"
          integer
          min={10}
          value={settings.maxRows}
          onChange={(maxRows) => changeSettings({ maxRows })}
        />
      )}
    </Section>
  );
}

export function MoreSettings(props: { goal: Goal; choices: Choices; disabled: boolean }) {
  const { goal, choices, disabled } = props;
  const { task } = goal;
  const tuning = task !== "novelty" && work.value.settings.tune;
  return (
    <details class="wb-more">
      <summary>Settings and test file</summary>
      <fieldset class="wb-group" aria-label="Settings" disabled={disabled}>
        <Section title="Model">
          {task !== "novelty" && <Toggle label="Tune C, γ and the kernel" {...flag("tune")} />}
          {tuning ? (
            <KernelsToTry choices={choices} />
          ) : (
            <OneKernel task={task} choices={choices} />
          )}
          {task === "regression" && (
            <NumberField label="ε, in standard deviations" min={0} {...number("epsilon")} />
          )}
          {task === "classification" && (
            <>
              <Toggle label="Give rare classes equal weight" {...flag("balanced")} />
              <Toggle label="Predict probabilities too" {...flag("probability")} />
            </>
          )}
          <Toggle label="Put numbers on one scale" {...flag("scale")} />
        </Section>
        <Scoring tuning={tuning} columns={goal.names} encodings={choices.encodings} />
      </fieldset>
    </details>
  );
}
