// The panels together: one for each unit, with one zoom and one cursor for all that share an axis.
import { Gone, type Location, type ModelEvent } from "../api";
import { byId, fill, make, offerChoice } from "../dom";
import type { Results } from "../results";
import type { RunList } from "../runs";
import { counted, fileName, numberText } from "../text";
import type { VariableTree } from "../variables";
import { type Curve, cover, NO_RANGE, type Range, rankOf, titled, valueAt } from "./curve";
import { makeCurves } from "./curves";
import { saveCsv, savePng } from "./export";
import { Panel, type PanelHost, padded } from "./panel";

const TIME = titled("time", "s");
const HINT = "Drag or scroll to zoom, and double-click to see all. Keys: ← → cursor, Page Up/Down events, + − 0 zoom.";

/** A file does not say why, but two rows of one time are an event. */
function repeatedTimes(times: Float64Array): ModelEvent[] {
  const events: ModelEvent[] = [];
  for (let row = 1; row < times.length - 1 && events.length < 2000; row++) {
    if (times[row] === times[row - 1] && times[row] !== events.at(-1)?.time) events.push({ time: times[row] });
  }
  return events;
}

/** A long line is cut down to what is round the place. */
function causeText({ source_line, column }: Location): string {
  const characters = [...source_line];
  if (source_line.trim().length <= 50) return source_line.trim();
  const before = characters
    .slice(0, column - 1)
    .join("")
    .trimStart()
    .replace(/^.+\s(.{3,})$/su, "…$1");
  return (before + characters.slice(column - 1).join("")).replace(/^(.{48}).{3,}/u, "$1…");
}

function eventText({ message }: ModelEvent): (Node | string)[] {
  if (!message) return [" · Event"];
  const { file, line } = message.location;
  const changes = message.notes.filter((note) => !note.location.file).map((note) => note.text.replace(" -> ", " → "));
  const cause = file ? [` at ${fileName(file)}:${line} `, make("code", {}, causeText(message.location))] : [];
  return [" · Event", ...cause, changes.length > 0 ? ` · ${changes.join(", ")}` : ""];
}

export class Plots implements PanelHost {
  /** For exported files. */
  name = "plots";
  private mode = "time";
  private panels = new Map<string, Panel>();
  /** By the title of an axis: all of its values, and the part that the user has zoomed to. */
  private wholes = new Map<string, Range>();
  private readonly zooms = new Map<string, Range>();
  private cursor?: { axis: string; along: number };
  private events: ModelEvent[] = [];
  private eventsLeftOut = 0;
  private requests = 0;
  private curves: Curve[] = [];
  /** The panels do not all fit, so the lowest one's axis may be out of sight. */
  private isCrowded = false;
  private readonly area = byId("plots");
  private readonly against = byId<HTMLSelectElement>("against");

  constructor(
    private readonly results: Results,
    private readonly runs: RunList,
    private readonly variables: VariableTree,
  ) {
    offerChoice(byId("modes"), (mode) => {
      this.mode = mode;
      this.cursor = undefined;
      this.refresh();
    });
    for (const id of ["against", "decibels", "events", "display-units"]) byId(id).onchange = () => this.refresh();
    byId("whole").onclick = () => {
      this.zooms.clear();
      this.refresh();
    };
    byId("export-csv").onclick = () => saveCsv(this.name, [...this.panels.values()]);
    byId("export-png").onclick = () => savePng(this.name, [...this.panels.values()]);
    this.area.onkeydown = (event) => this.press(event);
    new ResizeObserver(() => this.noticeCrowding()).observe(this.area);
  }

  async refresh(): Promise<void> {
    const request = ++this.requests;
    const { plotted } = this.variables;
    const { shown } = this.runs;
    this.offerAbscissas([...plotted.keys()]);
    this.offerControls();
    const isOn = (id: string): boolean => byId<HTMLInputElement>(id).checked;
    const choices = { plotted, mode: this.mode, against: this.against.value, period: this.zooms.get(TIME) };
    try {
      const [curves] = await Promise.all([
        makeCurves(shown, this.results, {
          ...choices,
          displayUnits: isOn("display-units"),
          decibels: isOn("decibels"),
        }),
        ...this.results.list.map((result) => result.readDetails()),
      ]);
      if (request !== this.requests) return;
      this.findEvents(this.mode === "time" && isOn("events") ? curves : []);
      this.curves = curves;
      this.arrange();
      this.noticeCrowding();
      this.area.dataset.runs = shown.map(({ result }) => result.run.id).join(" ");
    } catch (error) {
      if (!(error instanceof Gone)) throw error;
    }
  }

  zoom(panel: Panel, range?: Range): void {
    const [low, high] = this.wholes.get(panel.axis) as Range;
    const width = range ? range[1] - range[0] : Infinity;
    if (!range || width >= high - low) {
      this.zooms.delete(panel.axis);
    } else if (width > 1e-11 * Math.max(Math.abs(range[0]), Math.abs(range[1]), 1e-3 * (high - low))) {
      const start = Math.min(Math.max(range[0], low), high - width);
      this.zooms.set(panel.axis, [start, start + width]);
    }
    this.draw();
  }

  point(panel: Panel, along?: number): void {
    this.cursor = along === undefined ? undefined : { axis: panel.axis, along };
    this.showCursor();
  }

  remove(name: string): void {
    this.variables.toggle(name);
  }

  /** Only those that mean something for the mode and the results. */
  private offerControls(): void {
    const { list } = this.results;
    const hasTime = list.length === 0 || list.some((result) => result.isOverTime);
    const [first, , spectrum] = byId("modes").querySelectorAll("button");
    const name = hasTime ? "Time" : list[0].catalog.abscissa.name;
    if (first.textContent !== name) first.textContent = name;
    spectrum.hidden = !hasTime;
    byId("events-label").hidden = this.mode !== "time" || !hasTime;
    byId("against-label").hidden = this.mode !== "xy";
    byId("decibels-label").hidden = this.mode !== "spectrum";
  }

  private noticeCrowding(): void {
    const isCrowded = this.area.scrollHeight > this.area.clientHeight;
    if (isCrowded === this.isCrowded) return;
    this.isCrowded = isCrowded;
    this.arrange();
  }

  private offerAbscissas(names: string[]): void {
    const { value, options } = this.against;
    if (names.length === options.length && names.every((name, i) => options[i].value === name)) return;
    fill(this.against, ...names.map((name) => make("option", { value: name, selected: name === value }, name)));
  }

  /** Those of the first run that is drawn. */
  private findEvents(curves: Curve[]): void {
    const source = this.runs.shown.find((each) => curves.some((curve) => curve.source === each));
    const curve = curves.find((each) => each.source === source && source.result.isOverTime);
    const details = curve?.source.result.details;
    this.events = curve?.source.result.run.file ? repeatedTimes(curve.along) : (details?.events ?? []);
    this.eventsLeftOut = details ? details.eventCount - details.events.length : 0;
  }

  private arrange(): void {
    const groups = new Map<string, Curve[]>();
    const spans = new Map<string, [Range, number]>();
    for (const curve of this.curves) {
      const axis = titled(curve.axis.name, curve.axis.unit);
      const key = JSON.stringify([axis, curve.unit, curve.variable.type === "Boolean"]);
      groups.set(key, [...(groups.get(key) ?? []), curve]);
      const { x, along } = curve;
      const span = cover(spans.get(axis)?.[0] ?? NO_RANGE, x === along ? [x[0], x[x.length - 1]] : x);
      spans.set(axis, [span, x === along ? 0 : 0.04]);
    }
    this.wholes = new Map([...spans].map(([axis, [span, margin]]) => [axis, padded(span, margin)]));
    for (const [axis, [low, high]] of this.wholes) {
      const zoom = this.zooms.get(axis);
      const isGrowing = this.results.newest?.run.state === "running";
      if (zoom && !isGrowing && (zoom[0] >= high || zoom[1] <= low)) this.zooms.delete(axis);
    }

    for (const [key, panel] of this.panels) {
      if (!groups.has(key)) panel.destroy();
    }
    const axes = [...spans.keys()];
    const axisOf = (key: string): string => JSON.parse(key)[0];
    const keys = [...groups.keys()].sort((a, b) => axes.indexOf(axisOf(a)) - axes.indexOf(axisOf(b)));
    this.panels = new Map(keys.map((key) => [key, this.panels.get(key) ?? new Panel(this)]));
    const elements = [...this.panels.values()].map((panel) => panel.element);
    if (elements.length === 0) fill(this.area, make("p", { className: "empty" }, this.whyEmpty()));
    else if (elements.some((element, i) => element !== this.area.children[i])) fill(this.area, ...elements);
    for (const [i, key] of keys.entries()) {
      const isLast = i + 1 === keys.length || axisOf(keys[i + 1]) !== axisOf(key);
      const labels = isLast ? "title" : this.isCrowded ? "numbers" : "none";
      this.panels.get(key)?.update(groups.get(key) ?? [], this.runs.shown.length > 1, labels);
    }
    for (const id of ["export-csv", "export-png"]) byId<HTMLButtonElement>(id).disabled = keys.length === 0;
    this.draw();
  }

  private whyEmpty(): string {
    if (this.runs.shown.length === 0) return "There is no run to show.";
    if (this.mode === "spectrum" && this.variables.plotted.size > 0) return "A spectrum needs a variable over time.";
    return this.mode === "xy" ? "Tick two variables or more at the left." : "Tick a variable at the left to plot it.";
  }

  private draw(): void {
    const times = this.events.map(({ time }) => time);
    for (const panel of this.panels.values()) {
      panel.show(
        this.zooms.get(panel.axis) ?? (this.wholes.get(panel.axis) as Range),
        panel.axis === TIME ? times : [],
      );
    }
    byId<HTMLButtonElement>("whole").disabled = this.zooms.size === 0;
    this.showCursor();
  }

  private showCursor(): void {
    const { cursor } = this;
    const panels = [...this.panels.values()];
    for (const panel of panels) panel.showCursor(panel.axis === cursor?.axis ? cursor.along : undefined);
    const curves = panels.find(({ axis }) => axis === cursor?.axis)?.curves;
    const readout = byId("readout");
    if (!cursor || !curves) {
      const period = this.mode !== "time" && this.zooms.get(TIME);
      const part = period && `From ${numberText(period[0])} s to ${numberText(period[1])} s, as zoomed in time. `;
      const unmarked = this.eventsLeftOut > 0 && `The last ${counted(this.eventsLeftOut, "event")} are not marked. `;
      fill(readout, part, unmarked, panels.length > 0 && HINT);
      return;
    }
    const [{ along, x, axis, source, cases }] = curves;
    const value = x === along ? cursor.along : valueAt(along, x, cursor.along);
    const { isTable, abscissa } = source.result.catalog;
    const place = isTable
      ? [cases?.describe(cursor.along - 1), `row ${cursor.along}`]
      : [`${abscissa.name} ${numberText(cursor.along, 9)} ${abscissa.unit}`];
    const event = this.events.find(({ time }) => time === cursor.along);
    fill(
      readout,
      `${axis.name} `,
      make("b", {}, axis.literals?.[value - 1] ?? `${numberText(value, 9)} ${axis.unit}`.trim()),
      x !== along && ["", ...place.filter(Boolean)].join(" · "),
      ...(event ? eventText(event) : []),
    );
    readout.title = readout.textContent ?? "";
  }

  private press(event: KeyboardEvent): void {
    const panel = [...this.panels.values()].find(({ element }) => element.lastChild === event.target);
    if (!panel || event.ctrlKey || event.metaKey || event.altKey) return;
    const { along, x } = panel.curves[0];
    const [low, high] = panel.range;
    const here = this.cursor?.axis === panel.axis ? this.cursor.along : x === along ? low : along[0];
    const centre = this.cursor && x === along ? here : (low + high) / 2;
    const step = (sorted: ArrayLike<number>, by: number): void => {
      let next = rankOf(sorted, here) + (by > 0 ? by - 1 : by);
      while (next > 0 && sorted[next] === here) next--;
      if (sorted.length === 0) return;
      const to = sorted[Math.min(Math.max(next, 0), sorted.length - 1)];
      if (x === along && (to < low || to > high)) panel.move(1, 0, (to - (low + high) / 2) / (high - low));
      this.point(panel, to);
    };
    const stride = event.shiftKey ? Math.ceil((x === along ? rankOf(x, high) - rankOf(x, low) : x.length) / 20) : 1;
    const times = this.events.map(({ time }) => time);
    const action = {
      ArrowRight: () => step(along, stride),
      ArrowLeft: () => step(along, -stride),
      PageDown: () => step(times, 1),
      PageUp: () => step(times, -1),
      "+": () => panel.move(0.5, centre),
      "=": () => panel.move(0.5, centre),
      "-": () => panel.move(2, centre),
      "0": () => this.zoom(panel),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
