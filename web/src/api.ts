// The server's calls, and what they give. compiler/view/server/serve.cpp is the other side.

export interface Location {
  /** Empty if there is no place. */
  file: string;
  line: number;
  column: number;
  source_line: string;
}

export interface Note {
  location: Location;
  text: string;
}

export interface Message extends Note {
  severity: "note" | "warning" | "error";
  code: string;
  notes: Note[];
}

/** A value is shown as scale*value + offset. */
export interface Scale {
  scale: number;
  offset: number;
}

export interface Quantity {
  name: string;
  description: string;
  unit: string;
  display?: Scale & { unit: string };
  /** To SI. Units of one kind convert to each other. */
  base?: Scale & { kind: string };
  /** A difference, which takes no offset. */
  relative: boolean;
  type: "Real" | "Integer" | "Boolean" | "Enumeration";
  enumeration?: string;
  literals?: string[];
}

export interface Variable extends Quantity {
  column: number;
  negated: boolean;
  /** For one that has no column. */
  constant?: number;
  /** Those that have the most are plotted at first: 3 if the command line selects it. */
  interest: number;
}

export interface Parameter extends Quantity {
  /** Null if only a run can tell. */
  value: number | null;
  min?: number;
  max?: number;
  /** A change needs a compilation. */
  structural: boolean;
}

export interface Catalog {
  /** What column 0 holds. */
  abscissa: Quantity;
  /** The rows are cases, and not instants in their order. */
  isTable: boolean;
  /** The parameters of a sweep, of which the first is the abscissa. */
  varied: string[];
  variables: Variable[];
  parameters: Parameter[];
  stopTime?: number;
}

export interface Run {
  id: number;
  catalog: number;
  /** Empty for a simulation. */
  file: string;
  /** The parameters that the page had changed, with their values as Modelica. */
  set: Record<string, string>;
  state: "running" | "done" | "stopped" | "failed";
  kept: boolean;
  progress: number;
  seconds: number;
  rows: number;
}

export interface ModelEvent {
  time: number;
  /** Its cause, and the changes that it made. A file does not tell them. */
  message?: Message;
}

export interface Details {
  /** Of the catalog's parameters. Empty if the run did not begin. */
  values: (number | null)[];
  /** The first of them, if there are many. */
  events: ModelEvent[];
  eventCount: number;
  /** A digit for each column of a simulation: 0 if it had one value throughout. */
  varies: string;
}

export interface Settings {
  values: Record<string, number>;
  stopTime: number | null;
}

export interface Model {
  name: string;
  phase: "compiling" | "running" | "idle";
  /** Changes with each compilation. */
  edition: number;
  /** Of the last compilation that succeeded. */
  catalog: number | null;
  messages: Message[];
  settings: Settings;
}

export interface State {
  revision: number;
  model: Model | null;
  runs: Run[];
  messages: Message[];
}

export interface Drawing {
  /** Empty if nothing could be drawn. */
  svg: string;
  type: string;
  description: string;
  info: string;
  images: Record<string, string>;
  messages: Message[];
}

/** The server has dropped a run or a catalog for a newer one, which the next state will name. */
export class Gone extends Error {}

async function post(call: string, given: object): Promise<Response> {
  const response = await fetch(call, { method: "POST", body: JSON.stringify(given) });
  if (response.ok) return response;
  const text = await response.text();
  throw response.status === 404 ? new Gone(text) : new Error(text);
}

async function ask<T>(call: string, given: object): Promise<T> {
  return (await post(call, given)).json();
}

export const api = {
  /** Waits until the revision is another. */
  state: (seen: number): Promise<State> => ask("state", { seen }),
  catalog: (id: number): Promise<Catalog> => ask("catalog", { id }),
  details: (run: number): Promise<Details | null> => ask("details", { run }),
  drawing: (component: string): Promise<Drawing> => ask("drawing", { component }),
  keep: (run: number, kept: boolean): Promise<null> => ask("keep", { run, kept }),
  /** Also runs again. */
  settings: (settings: Settings): Promise<null> => ask("settings", settings),
  stop: (): Promise<null> => ask("stop", {}),
  async columns(run: number, columns: number[], rows: number): Promise<Float64Array[]> {
    const bytes = await (await post("columns", { run, columns, rows })).arrayBuffer();
    return columns.map((_, i) => new Float64Array(bytes, i * rows * Float64Array.BYTES_PER_ELEMENT, rows));
  },
};
