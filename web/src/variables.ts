// The tree of variables, and which of them are plotted.
import type { Variable } from "./api";
import { byId, make, paged, refill } from "./dom";
import type { IndexedCatalog, Result } from "./results";
import { compareNames, isWithin, matcher, nameParts, unitText } from "./text";

/** A variable, and the parts of its name that the tree has yet to show. */
type Entry = [Variable, string[]];

export class VariableTree {
  /** In the order in which they were chosen. Each has the number of its colour. */
  readonly plotted = new Map<string, number>(JSON.parse(sessionStorage.getItem("plotted") ?? "[]"));
  private hasChosen = sessionStorage.getItem("plotted") !== null;
  private catalogs: IndexedCatalog[] = [];
  private variables: Variable[] = [];
  private scope = "";
  private readonly opened = new Set<string>();
  private readonly list = byId("variables");
  private readonly search = byId<HTMLInputElement>("variable-search");

  constructor(private readonly changed: () => void) {
    this.search.oninput = () => this.draw();
    this.search.onkeydown = (event) => {
      const first = this.list.querySelector<HTMLElement>("input, summary");
      if (event.key === "Enter") first?.click();
      if (event.key === "ArrowDown") first?.focus();
    };
    this.list.onkeydown = (event) => this.navigate(event);
    byId("clear").onclick = () => this.plotOnly([]);
  }

  update(catalogs: IndexedCatalog[]): void {
    if (catalogs.length === this.catalogs.length && catalogs.every((each, i) => each === this.catalogs[i])) return;
    this.catalogs = catalogs;
    const named = new Map<string, Variable>();
    for (const variable of catalogs.flatMap((catalog) => catalog.variables)) {
      if (!named.has(variable.name)) named.set(variable.name, variable);
    }
    this.variables = [...named.values()].sort((a, b) => compareNames(a.name, b.name));
    if (!this.hasChosen) {
      this.plotted.clear();
      for (const name of this.mostInteresting("")) this.add(name);
    }
    this.draw();
  }

  setScope(scope: string): void {
    this.scope = scope;
    this.draw();
  }

  /** What stood still in that run is plotted only if nothing moved. */
  plotScope(run?: Result): void {
    const varies = run?.catalog === this.catalogs[0] ? run?.details?.varies : "";
    const moving = this.mostInteresting(this.scope, ({ column }) => varies?.[column] !== "0");
    this.plotOnly(moving.length > 0 ? moving : this.mostInteresting(this.scope));
  }

  toggle(name: string): void {
    if (!this.plotted.delete(name)) this.add(name);
    this.commit();
  }

  private plotOnly(names: string[]): void {
    this.plotted.clear();
    for (const name of names) this.add(name);
    this.commit();
  }

  private add(name: string): void {
    const used = new Set(this.plotted.values());
    let colour = 0;
    while (used.has(colour)) colour++;
    this.plotted.set(name, colour);
  }

  private commit(): void {
    this.hasChosen = true;
    sessionStorage.setItem("plotted", JSON.stringify([...this.plotted]));
    for (const box of this.list.querySelectorAll("input")) box.checked = this.plotted.has(box.value);
    this.changed();
  }

  /** What the command line selects; or else a few variables near the top of the scope, in a few units. */
  private mostInteresting(scope: string, fits: (variable: Variable) => boolean = () => true): string[] {
    const candidates = (this.catalogs[0]?.variables ?? []).filter(({ name }) => isWithin(name, scope)).filter(fits);
    const selected = scope === "" ? candidates.filter(({ interest }) => interest === 3) : [];
    if (selected.length > 0) return selected.slice(0, 24).map(({ name }) => name);
    const rank = (variable: Variable): number =>
      scope === ""
        ? 10 * variable.interest - nameParts(variable.name).length
        : variable.interest - 10 * nameParts(variable.name).length;
    const ranked = candidates.map((variable) => ({ variable, rank: rank(variable) })).sort((a, b) => b.rank - a.rank);
    const units = new Set<string>();
    const chosen = new Map<number, string>();
    for (const { variable, rank } of ranked) {
      if (chosen.size === 4 || rank < ranked[0].rank - 5) break;
      if (chosen.has(variable.column) || (units.size === 3 && !units.has(variable.unit))) continue;
      units.add(variable.unit);
      chosen.set(variable.column, variable.name);
    }
    return [...chosen.values()];
  }

  private draw(): void {
    const query = this.search.value.trim();
    const inScope = this.variables.filter(({ name }) => isWithin(name, this.scope));
    const depth = this.scope === "" ? 0 : nameParts(this.scope).length;
    const whole = query.toLowerCase();
    const closeness = ({ name }: Variable): number =>
      Number(name === query) + Number(name.toLowerCase().includes(whole));
    const below = (name: string): string[] => {
      const parts = nameParts(name);
      return parts.slice(Math.min(name.charAt(this.scope.length) === "[" ? depth - 1 : depth, parts.length - 1));
    };
    const entries: Entry[] = query
      ? inScope
          .filter(matcher(query))
          .sort((a, b) => closeness(b) - closeness(a))
          .map((each) => [each, [each.name]])
      : inScope.map((each) => [each, below(each.name)]);
    const none = make("p", { className: "empty" }, this.variables.length > 0 ? "No variable matches." : "None yet.");
    refill(this.list, ...(entries.length > 0 ? this.level(entries, this.scope) : [none]));
  }

  /** The variables and the components that are directly among these entries. */
  private level(entries: Entry[], path: string): HTMLElement[] {
    const leaves: (() => HTMLElement)[] = [];
    const groups = new Map<string, Entry[]>();
    for (const [variable, [first, ...rest]] of entries) {
      if (rest.length === 0) leaves.push(() => this.leaf(variable, first));
      else if (groups.has(first)) groups.get(first)?.push([variable, rest]);
      else groups.set(first, [[variable, rest]]);
    }
    return paged([
      ...leaves,
      ...[...groups]
        .sort(([a], [b]) => compareNames(a, b))
        .map(
          ([name, inner]) =>
            () =>
              this.branch(name, inner, `${path}.${name}`),
        ),
    ]);
  }

  private leaf(variable: Variable, label: string): HTMLElement {
    const { name, description } = variable;
    const onchange = (): void => this.toggle(name);
    return make(
      "label",
      { className: "variable", title: description ? `${name}\n${description}` : name },
      make("input", { type: "checkbox", value: name, ariaLabel: name, checked: this.plotted.has(name), onchange }),
      make("span", { className: "name" }, label),
      make("span", { className: "faint" }, unitText(variable)),
    );
  }

  private branch(name: string, entries: Entry[], path: string): HTMLElement {
    const inside = make("div");
    const details = make(
      "details",
      { open: this.opened.has(path) },
      make("summary", { className: "name" }, name),
      inside,
    );
    const follow = (): void => {
      if (details.open) this.opened.add(path);
      else this.opened.delete(path);
      if (details.open && !inside.hasChildNodes()) inside.append(...this.level(entries, path));
    };
    details.ontoggle = follow;
    follow();
    return details;
  }

  private navigate(event: KeyboardEvent): void {
    const here = event.target as HTMLElement;
    const rows = [...this.list.querySelectorAll<HTMLElement>("summary, input, button")].filter((row) =>
      row.checkVisibility(),
    );
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const details = here.closest("details");
    if (step) {
      (rows[rows.indexOf(here) + step] ?? (step < 0 ? this.search : here)).focus();
    } else if (details && (event.key === "ArrowRight" || event.key === "ArrowLeft")) {
      details.open = event.key === "ArrowRight";
      if (!details.open) details.querySelector("summary")?.focus();
    } else {
      return;
    }
    event.preventDefault();
  }
}
