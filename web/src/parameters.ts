// The parameters and the stop time, and the page's changes to them.
import { api, type Catalog, type Parameter, type Settings } from "./api";
import { byId, complain, make, paged, refill } from "./dom";
import { modifierText } from "./modifier";
import type { Result } from "./results";
import { ParameterControl } from "./slider";
import { compareNames, isWithin, matcher, nameParts, numberAdvice, numberText, readNumber } from "./text";

export class ParameterList {
  private changes = new Map<string, number>();
  private stopTime: number | null = null;
  private catalog: Catalog | null = null;
  /** As the newest run found them, since one parameter may follow another. */
  private values = new Map<string, number | null>();
  private controls: ParameterControl[] = [];
  private scope = "";
  private sending: "no" | "once" | "again" = "no";
  private readonly search = byId<HTMLInputElement>("parameter-search");
  private readonly stopField = byId<HTMLInputElement>("stop-time");

  /** `settled` is told when the server has a change that is not just a step of a slider. */
  constructor(private readonly settled: () => void) {
    this.search.oninput = () => this.draw();
    this.stopField.onchange = () => {
      const time = this.stopField.value.trim() === "" ? null : readNumber(this.stopField.value);
      complain(this.stopField, Number.isNaN(time) ? numberAdvice(this.stopField.value, "s") : "");
      if (Number.isNaN(time)) return;
      this.stopTime = time;
      this.send();
    };
    byId("reset").onclick = () => {
      this.changes.clear();
      this.commit(true);
    };
    const copy = byId("copy");
    copy.onclick = async () => {
      await navigator.clipboard.writeText(byId("modifier").textContent ?? "");
      copy.textContent = "Copied";
    };
  }

  /** Takes over what the server has, which another page may have set. */
  adopt(settings: Settings): void {
    this.changes = new Map(Object.entries(settings.values));
    this.stopTime = settings.stopTime;
    this.stopField.value = settings.stopTime === null ? "" : String(settings.stopTime);
  }

  update(catalog: Catalog | null, newest: Result | undefined): void {
    const isNew = catalog !== this.catalog;
    this.catalog = catalog;
    if (isNew) this.values.clear();
    if (newest?.catalog === catalog) {
      for (const [i, value] of newest.details?.values.entries() ?? [])
        this.values.set(catalog.parameters[i].name, value);
    }
    this.stopField.placeholder = numberText(catalog?.stopTime ?? Number.NaN);
    if (isNew) this.draw();
    this.showValues();
  }

  setScope(scope: string): void {
    this.scope = scope;
    this.draw();
  }

  /** Runs again. While one request is under way, only the last of those that follow is sent. */
  async send(): Promise<void> {
    const isUnderWay = this.sending !== "no";
    this.sending = "again";
    if (isUnderWay) return;
    try {
      while (this.sending === "again") {
        this.sending = "once";
        await api.settings({ values: Object.fromEntries(this.changes), stopTime: this.stopTime });
      }
    } finally {
      this.sending = "no";
    }
  }

  private current(parameter: Parameter): number {
    return this.changes.get(parameter.name) ?? this.values.get(parameter.name) ?? parameter.value ?? Number.NaN;
  }

  private set(name: string, value: number | null, isFinal: boolean): void {
    if (value === this.changes.get(name)) {
      if (isFinal) this.settled();
      return;
    }
    if (value === null) this.changes.delete(name);
    else this.changes.set(name, value);
    this.commit(isFinal);
  }

  private async commit(isFinal: boolean): Promise<void> {
    const sent = this.send();
    byId("copy").textContent = "Copy as modifier";
    this.showValues();
    await sent;
    if (isFinal) this.settled();
  }

  private showValues(): void {
    for (const control of this.controls)
      control.show(this.current(control.parameter), this.changes.has(control.parameter.name));
    const text = modifierText([...this.changes.keys()], this.catalog?.parameters ?? [], (each) => this.current(each));
    byId("modifier").textContent = text;
    for (const id of ["modifier", "copy"]) byId(id).hidden = text === "";
    byId("reset").hidden = this.changes.size === 0;
  }

  private draw(): void {
    const all = this.catalog?.parameters ?? [];
    const listed = all.filter(({ name }) => isWithin(name, this.scope)).filter(matcher(this.search.value.trim()));
    const owners = new Map<string, Parameter[]>([["", []]]);
    for (const parameter of listed) {
      const owner = nameParts(parameter.name).slice(0, -1).join(".");
      if (!owners.has(owner)) owners.set(owner, []);
      owners.get(owner)?.push(parameter);
    }
    this.controls = [];
    // Those that answer at once come first.
    for (const parameters of owners.values()) parameters.sort((a, b) => Number(a.structural) - Number(b.structural));
    const rows = [...owners]
      .sort(([a], [b]) => compareNames(a, b))
      .flatMap(([owner, parameters]) => [
        ...(owner ? [() => make("h3", { className: "name" }, owner)] : []),
        ...parameters.map((parameter) => () => this.control(parameter)),
      ]);
    const none = make("p", { className: "empty" }, all.length > 0 ? "No parameter matches." : "None to set.");
    refill(byId("parameters"), ...(rows.length > 0 ? paged(rows) : [none]));
  }

  private control(parameter: Parameter): HTMLElement {
    const control = new ParameterControl(parameter, (value, isFinal) => this.set(parameter.name, value, isFinal));
    // The slider's range is round the model's own value.
    control.show(parameter.value ?? this.current(parameter), false);
    control.show(this.current(parameter), this.changes.has(parameter.name));
    this.controls.push(control);
    return control.element;
  }
}
