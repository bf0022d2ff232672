// The list of runs: what each is called, how its curves look, and whether they are shown.
import { api, type Run } from "./api";
import { byId, make, refill, swatch } from "./dom";
import type { Result } from "./results";
import { fileName } from "./text";

export interface ShownResult {
  result: Result;
  label: string;
  dash: number[];
  opacity: number;
}

const DASHES = [
  [6, 4],
  [2, 3],
  [9, 3, 2, 3],
  [13, 5],
  [2, 3, 2, 7],
];

function changesText(run: Run): string {
  return Object.entries(run.set)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");
}

export class RunList {
  private all: ShownResult[] = [];
  /** By a file's name or a simulation's number. */
  private hidden = new Set<string | number>();
  /** Of the runs that were kept, in that order. */
  private numbers = new Map<number, number>();
  private drawn = "";

  constructor(private readonly changed: () => void) {}

  get shown(): ShownResult[] {
    return this.all.filter(({ result: { run } }) => run.rows > 0 && !this.hidden.has(run.file || run.id));
  }

  update(results: Result[]): void {
    for (const { run } of results.toReversed()) {
      if (run.kept && !this.numbers.has(run.id)) this.numbers.set(run.id, this.numbers.size + 1);
    }
    const files = results.filter(({ run }) => run.file);
    this.all = results.map((result, position): ShownResult => {
      const { run } = result;
      const number = this.numbers.get(run.id) ?? 0;
      const dashed = (n: number): number[] => (position === 0 ? [] : DASHES[n % DASHES.length]);
      if (run.file) {
        const isAmbiguous = files.some((other) => other !== result && fileName(other.run.file) === fileName(run.file));
        const label = isAmbiguous ? run.file : fileName(run.file);
        return { result, label, dash: dashed(files.indexOf(result)), opacity: 1 };
      }
      if (run.kept) return { result, label: `Run ${number}`, dash: dashed(files.length + number - 1), opacity: 1 };
      if (position === 0) return { result, label: "Current", dash: [], opacity: 1 };
      return { result, label: "Last good", dash: [], opacity: results[0].run.rows > 0 ? 0.35 : 1 };
    });
  }

  draw(): void {
    const look = JSON.stringify(this.all.map(({ result: { run }, label }) => [run.id, run.state, label]));
    if (look === this.drawn) return;
    this.drawn = look;
    refill(byId("runs"), ...this.all.map((each) => this.row(each)));
  }

  private row({ result: { run }, label, dash, opacity }: ShownResult): HTMLElement {
    const key = run.file || run.id;
    const box = make("input", { type: "checkbox", checked: !this.hidden.has(key), ariaLabel: `Show ${label}` });
    box.onchange = () => {
      if (box.checked) this.hidden.delete(key);
      else this.hidden.add(key);
      this.changed();
    };
    const remark = [run.state === "done" ? "" : run.state, changesText(run)].filter(Boolean).join(", ");
    const name = make("span", { className: "name" }, `${label} `, make("span", { className: "faint" }, remark));
    const drop = (): Promise<null> => api.keep(run.id, false);
    return make(
      "div",
      { className: "run", title: run.file || remark },
      make("label", {}, box, swatch("currentColor", dash, opacity), name),
      run.kept && make("button", { className: "link", ariaLabel: `Drop ${label}`, onclick: drop }, "×"),
    );
  }
}
