import { useLayoutEffect, useRef } from "preact/hooks";
import { Formula, texNumber } from "../ui";
import type { Member, Offset, Step } from "./types";

/** A name, its formula, the formula with this step's numbers in it, and the value. */
type Line = readonly [name: string, formula: string, numbers: string | null, value: string];

const tex = String.raw;

function lines(step: Step, offset: Offset): Line[] {
  const { first: one, second: two, L, H, unclipped } = step;
  // A change that is small beside α, or a small difference, needs more digits to show.
  const change = Math.abs(two.new_alpha - two.alpha);
  const small = change > 0 && change < 0.02 * Math.max(one.alpha, two.alpha);
  const fine = small || Math.abs(one.E - two.E) < 0.05 || Math.abs(step.eta) < 0.05;
  const dust = 1e-12 * Math.min(one.C, 1);
  const n = (value: number) =>
    texNumber(Math.abs(value) < dust ? 0 : value, fine && Math.abs(value) >= 0.01 ? 5 : 3);
  const p = (value: number) => (n(value).startsWith("-") ? `(${n(value)})` : n(value));
  const [a1, a2] = [n(one.alpha), n(two.alpha)];
  const [C1, C2] = one.C === two.C ? ["C", "C"] : ["C_1", "C_2"];

  const error = (k: number, { f, y, E }: Member): Line => [
    `E_${k}`,
    `f(x_${k}) - y_${k}`,
    `${n(f)} - ${p(y)}`,
    n(E),
  ];
  const [low, high] =
    one.y === two.y
      ? [tex`\alpha_1 + \alpha_2 - ${C1}`, tex`\alpha_1 + \alpha_2`]
      : [tex`\alpha_2 - \alpha_1`, tex`${C1} + \alpha_2 - \alpha_1`];
  const filled = (formula: string) =>
    formula
      .replace(/C(_\d)?/, n(one.C))
      .replace(tex`\alpha_1`, a1)
      .replace(tex`\alpha_2`, a2);
  const newAlpha: Line[] =
    unclipped === null
      ? [[tex`\alpha_2'`, tex`\text{the uphill end, as } \eta \le 0`, null, n(two.new_alpha)]]
      : [
          [
            tex`\alpha_2^*`,
            tex`\alpha_2 + y_2 (E_1 - E_2)/\eta`,
            tex`${a2} ${two.y > 0 ? "+" : "-"} (${n(one.E)} - ${p(two.E)})/${n(step.eta)}`,
            n(unclipped),
          ],
          [
            tex`\alpha_2'`,
            tex`\operatorname{clip}(\alpha_2^*, L, H)`,
            tex`\operatorname{clip}(${n(unclipped)}, ${n(L)}, ${n(H)})`,
            n(two.new_alpha),
          ],
        ];

  return [
    error(1, one),
    error(2, two),
    [
      tex`\eta`,
      "K_{11} + K_{22} - 2K_{12}",
      tex`${n(one.K)} + ${p(two.K)} - 2 \cdot ${p(step.K12)}`,
      n(step.eta),
    ],
    ["L", tex`\max(0, ${low})`, tex`\max(0, ${filled(low)})`, n(L)],
    ["H", tex`\min(${C2}, ${high})`, tex`\min(${n(two.C)}, ${filled(high)})`, n(H)],
    ...newAlpha,
    [
      tex`\alpha_1'`,
      tex`\alpha_1 + y_1 y_2 (\alpha_2 - \alpha_2')`,
      `${a1} ${one.y === two.y ? "+" : "-"} (${a2} - ${n(two.new_alpha)})`,
      n(one.new_alpha),
    ],
    offset.free > 0
      ? [
          "b",
          tex`\operatorname{mean}_{\,k\text{ free}} (y_k - \sum_i \alpha_i y_i K_{ik})`,
          `${n(offset.total)} / ${offset.free}`,
          n(offset.b),
        ]
      : [
          "b",
          tex`\text{midway between KKT's limits}`,
          `(${n(offset.low)} + ${p(offset.high)}) / 2`,
          n(offset.b),
        ],
  ];
}

/** The formulas of one step, with its numbers in them. */
export function Algebra({ step, offset }: { step: Step; offset: Offset }) {
  const list = useRef<HTMLUListElement>(null);
  // Laying the formulas out now keeps that work out of the frame that draws the plot.
  useLayoutEffect(() => void list.current?.offsetHeight, [step]);
  return (
    <ul ref={list} class="algebra" aria-label="This step in formulas">
      {lines(step, offset).map(([name, formula, numbers, value]) => (
        <li key={name}>
          <Formula tex={name} />
          <span>
            <Formula tex={`{}= ${formula}`} />
            {numbers && <Formula tex={`{}= ${numbers}`} />}
            <Formula tex={`{}= ${value}`} />
          </span>
        </li>
      ))}
    </ul>
  );
}
