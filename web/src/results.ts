// The runs that the server holds, and as much of their data as has been needed.
import { api, type Catalog, type Details, type Run, type State, type Variable } from "./api";

export interface IndexedCatalog extends Catalog {
  byName: Map<string, Variable>;
}

export class Result {
  details: Details | null = null;
  private columns = new Map<number, Float64Array>();

  constructor(
    public run: Run,
    readonly catalog: IndexedCatalog,
  ) {}

  /** Else the rows are cases, or follow something else, such as an angle or a frequency. */
  get isOverTime(): boolean {
    const { isTable, abscissa } = this.catalog;
    return !isTable && abscissa.name === "time";
  }

  /** The abscissa, and then the values of each of these variables, which the catalog has. */
  async read(names: string[]): Promise<Float64Array[]> {
    const { id, rows } = this.run;
    const variables = names.map((name) => this.catalog.byName.get(name) as Variable);
    const wanted = new Set([0, ...variables.map((variable) => variable.column)]);
    // Only what is plotted stays in memory.
    const held = new Map([...this.columns].filter(([column, values]) => wanted.has(column) && values.length === rows));
    const missing = [...wanted].filter((column) => !held.has(column));
    if (missing.length > 0) {
      for (const [i, values] of (await api.columns(id, missing, rows)).entries()) held.set(missing[i], values);
    }
    this.columns = held;
    const valuesOf = ({ column, negated, constant }: Variable): Float64Array => {
      const values =
        constant === undefined
          ? (held.get(column) as Float64Array)
          : new Float64Array(rows).fill(constant ?? Number.NaN);
      return negated ? values.map((value) => 0 - value) : values;
    };
    return [held.get(0) as Float64Array, ...variables.map(valuesOf)];
  }

  async readDetails(): Promise<void> {
    if (this.run.state !== "running") this.details ??= await api.details(this.run.id);
  }
}

export class Results {
  /** The newest simulation is first, and files are last. */
  list: Result[] = [];
  /** Of the model as it was last compiled. */
  compiled: IndexedCatalog | null = null;
  private catalogs = new Map<number, IndexedCatalog>();

  get newest(): Result | undefined {
    return this.list.find(({ run }) => !run.file);
  }

  /** The model's come first. */
  get allCatalogs(): IndexedCatalog[] {
    return [...this.catalogs.values()];
  }

  async update(state: State): Promise<void> {
    const runs = [...state.runs.filter((run) => !run.file).reverse(), ...state.runs.filter((run) => run.file)];
    const current = state.model?.catalog ?? null;
    const catalogs = new Map<number, IndexedCatalog>();
    for (const id of [current, ...runs.map((run) => run.catalog)]) {
      if (id !== null && !catalogs.has(id)) catalogs.set(id, this.catalogs.get(id) ?? index(await api.catalog(id)));
    }
    this.catalogs = catalogs;
    this.compiled = current === null ? null : (catalogs.get(current) ?? null);
    this.list = runs.map((run) => {
      const known = this.list.find((result) => result.run.id === run.id);
      return known ? Object.assign(known, { run }) : new Result(run, catalogs.get(run.catalog) as IndexedCatalog);
    });
  }

  /** The variable of this name that sets the unit for all runs. */
  variable(name: string): Variable | undefined {
    return this.allCatalogs.find((catalog) => catalog.byName.has(name))?.byName.get(name);
  }
}

function index(catalog: Catalog): IndexedCatalog {
  return { ...catalog, byName: new Map(catalog.variables.map((variable) => [variable.name, variable])) };
}
