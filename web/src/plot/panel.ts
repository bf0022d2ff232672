// One chart with its legend, for curves that share both axes.
import uPlot from "uplot";
import { fill, make, swatch, themed } from "../dom";
import { numberText, valueText } from "../text";
import { type Curve, cover, NO_RANGE, type Range, rankOf, thinned, titled, valueAt } from "./curve";

/** What a panel asks of the plots as a whole. */
export interface PanelHost {
  zoom(panel: Panel, range?: Range): void;
  point(panel: Panel, along?: number): void;
  remove(name: string): void;
}

/** How much of the horizontal axis a panel shows. */
export type Labels = "none" | "numbers" | "title";

const FONT = '11px system-ui, "Liberation Sans", sans-serif';

function isScattered(curve: Curve): boolean {
  return curve.source.result.catalog.isTable || curve.x.length === 1;
}

/** uPlot's own paths need one rising x for all series. Here each has its own, which may jump or turn back. */
function pathOf(chart: uPlot, series: number, curve: Curve): Path2D {
  const asDots = isScattered(curve);
  const [xs, ys] = chart.data[series] as unknown as ArrayLike<number>[];
  const path = new Path2D();
  const radius = 2.5 * devicePixelRatio;
  let [lastX, lastY] = [Number.NaN, Number.NaN];
  for (let i = 0; i < xs.length; i++) {
    const [x, y] = [chart.valToPos(xs[i], "x", true), chart.valToPos(ys[i], "y", true)];
    if (Math.abs(x - lastX) < 0.3 && Math.abs(y - lastY) < 0.3) continue;
    if (asDots) {
      path.moveTo(x + radius, y);
      path.arc(x, y, radius, 0, 2 * Math.PI);
    } else if (Number.isFinite(lastX + lastY)) {
      path.lineTo(x, y);
    } else {
      path.moveTo(x, y);
    }
    [lastX, lastY] = [x, y];
  }
  for (const { rows } of curve.cases?.families ?? []) {
    for (const [i, row] of rows.entries()) {
      const [x, y] = [chart.valToPos(xs[row], "x", true), chart.valToPos(ys[row], "y", true)];
      if (Number.isFinite(ys[rows[i - 1]])) path.lineTo(x, y);
      else path.moveTo(x, y);
    }
  }
  return path;
}

/** With a margin, and with some size even if the values are all the same but for rounding. */
export function padded([low, high]: Range, share: number): Range {
  if (!(low <= high)) return [0, 1];
  const size = Math.max(Math.abs(low), Math.abs(high));
  const margin = high - low > 1e-12 * size ? share * (high - low) : 0.1 * size || 1;
  return [low - margin, high + margin];
}

export class Panel {
  readonly element: HTMLElement;
  curves: Curve[] = [];
  range: Range = [0, 1];
  private events: number[] = [];
  private cursor?: number;
  private chart?: uPlot;
  /** What the two were last made for. */
  private looks = { legend: "", chart: "" };
  private outputs: HTMLElement[] = [];
  private dots: HTMLElement[] = [];
  private readonly legend = make("div", { className: "legend" });
  private readonly canvas = make("div", { className: "canvas", tabIndex: 0, role: "img" });
  private readonly hairline = make("div", { className: "hairline", hidden: true });
  private readonly sizes = new ResizeObserver(() => {
    this.draw();
    this.showCursor(this.cursor);
  });

  constructor(private readonly host: PanelHost) {
    this.element = make("div", { className: "panel" }, this.legend, this.canvas);
    this.sizes.observe(this.canvas);
  }

  get axis(): string {
    return titled(this.curves[0].axis.name, this.curves[0].axis.unit);
  }

  get picture(): HTMLCanvasElement | undefined {
    return this.chart?.ctx.canvas;
  }

  destroy(): void {
    this.sizes.disconnect();
    this.chart?.destroy();
    this.element.remove();
  }

  update(curves: Curve[], namesRuns: boolean, labels: Labels): void {
    this.curves = curves;
    const names = curves.map(({ variable }) => variable.name);
    const styles = curves.map((each) => [each.colour, each.source.dash, each.source.opacity, isScattered(each)]);
    const legend = JSON.stringify([names, styles, namesRuns && curves.map(({ source }) => source.label)]);
    const chart = JSON.stringify([styles, labels, curves[0].axis.literals]);
    if (legend !== this.looks.legend) this.makeLegend(namesRuns);
    if (chart !== this.looks.chart) this.makeChart(labels);
    this.looks = { legend, chart };
    this.element.classList.toggle("flags", this.isOfFlags);
    this.canvas.ariaLabel = `Plot of ${[...new Set(names)].join(", ")}`;
  }

  show(range: Range, events: number[]): void {
    this.range = range;
    this.events = events;
    this.draw();
  }

  /** Without a place, the legend has the last values. */
  showCursor(along?: number): void {
    const { chart } = this;
    this.cursor = along;
    this.hairline.hidden = true;
    for (const [i, curve] of this.curves.entries()) {
      const y = along === undefined ? curve.y[curve.y.length - 1] : valueAt(curve.along, curve.y, along);
      const isIdle = along === undefined && (curve.axis.name === "frequency" || curve.source.result.catalog.isTable);
      this.outputs[i].textContent = isIdle ? "" : valueText(curve.variable, y);
      const x = along === undefined ? Number.NaN : valueAt(curve.along, curve.x, along);
      this.dots[i].hidden = !(x >= this.range[0] && x <= this.range[1] && Number.isFinite(y));
      if (!chart || this.dots[i].hidden) continue;
      Object.assign(this.dots[i].style, { left: `${chart.valToPos(x, "x")}px`, top: `${chart.valToPos(y, "y")}px` });
      if (this.hairline.hidden) Object.assign(this.hairline, { hidden: false }).style.left = this.dots[i].style.left;
    }
  }

  private get isOfFlags(): boolean {
    return this.curves.every(({ variable }) => variable.type === "Boolean");
  }

  private draw(): void {
    const { chart, canvas, range } = this;
    if (!chart || canvas.clientHeight < 20) return;
    const data = this.curves.map((curve) => thinned(curve, range, Math.ceil(canvas.clientWidth * devicePixelRatio)));
    const values = data.reduce((found, [, ys]) => cover(found, ys), NO_RANGE);
    const [min, max] = this.isOfFlags ? [-0.2, 1.2] : padded(values, 0.07);
    chart.batch(() => {
      if (chart.width !== canvas.clientWidth || chart.height !== canvas.clientHeight) {
        chart.setSize({ width: canvas.clientWidth, height: canvas.clientHeight });
      }
      chart.setData([null, ...data] as unknown as uPlot.AlignedData, false);
      chart.setScale("x", { min: range[0], max: range[1] });
      chart.setScale("y", { min, max });
      chart.redraw(true);
    });
  }

  private makeLegend(namesRuns: boolean): void {
    this.outputs = this.curves.map(() => make("output", { ariaLive: "off" }));
    const entries = this.curves.map(({ variable: { name, description }, source, colour }, i) => {
      const isFirst = this.curves[i - 1]?.variable.name !== name;
      const onclick = (): void => this.host.remove(name);
      return make(
        "span",
        { className: "entry", title: [name, description].filter(Boolean).join("\n") },
        swatch(colour, source.dash, source.opacity),
        isFirst && make("span", { className: "name" }, name),
        namesRuns && (!isFirst || source.dash.length > 0) && make("span", { className: "name faint" }, source.label),
        this.outputs[i],
        isFirst && make("button", { className: "link", ariaLabel: `Remove ${name}`, onclick }, "×"),
      );
    });
    const { unit } = this.curves[0];
    fill(this.legend, make("b", {}, unit === "1" ? "" : unit), ...entries);
  }

  private makeChart(labels: Labels): void {
    const axis: uPlot.Axis = {
      font: FONT,
      stroke: themed("--faint"),
      grid: { stroke: themed("--grid"), width: 1 },
      ticks: { show: false },
      gap: 4,
      values: (_, ticks) => ticks.map((tick) => numberText(tick, 12)),
    };
    const flags: uPlot.Axis = { splits: () => [0, 1], values: () => ["false", "true"] };
    const { literals } = this.curves[0].axis;
    const words: uPlot.Axis = {
      incrs: [1, 2, 5, 10, 100],
      values: (_, ticks) => ticks.map((tick) => literals?.[tick - 1] ?? ""),
    };
    const below: Record<Labels, uPlot.Axis> = {
      none: { size: 0, values: () => [] },
      numbers: { size: 18 },
      title: { size: 18, label: this.axis, labelFont: FONT, labelSize: 15, labelGap: 0 },
    };
    const series = this.curves.map(
      (curve, i): uPlot.Series => ({
        facets: [
          { scale: "x", auto: false },
          { scale: "y", auto: false },
        ],
        stroke: curve.colour,
        width: 1.5,
        alpha: curve.source.opacity,
        dash: isScattered(curve) ? [] : curve.source.dash.map((length) => length * devicePixelRatio),
        paths: (chart, index) => ({ stroke: pathOf(chart, index, this.curves[i]) }),
      }),
    );
    const options: uPlot.Options = {
      mode: 2,
      width: this.canvas.clientWidth,
      height: this.canvas.clientHeight,
      padding: [6, 16, labels === "none" ? 6 : 0, 0],
      legend: { show: false },
      scales: { x: { time: false, auto: false, range: () => this.range }, y: { auto: false } },
      axes: [
        { ...axis, space: 70, ...(literals && words), ...below[labels] },
        { ...axis, space: 24, size: 58, ...(this.isOfFlags ? flags : {}) },
      ],
      series: [{}, ...series],
      cursor: {
        x: false,
        y: false,
        points: { show: false },
        drag: { x: true, y: false, setScale: false, dist: 4 },
        bind: { dblclick: () => null },
      },
      hooks: {
        drawAxes: [(chart) => this.drawEvents(chart)],
        draw: [(chart) => this.nameFamilies(chart)],
        setSelect: [(chart) => this.zoomToSelection(chart)],
      },
    };
    this.chart?.destroy();
    this.chart = new uPlot(options, [null, ...series.map(() => [[], []])] as unknown as uPlot.AlignedData, this.canvas);
    this.dots = this.curves.map(() => make("div", { className: "dot", hidden: true }));
    for (const [i, dot] of this.dots.entries()) dot.style.background = this.curves[i].colour;
    this.chart.over.append(this.hairline, ...this.dots);
    this.listen(this.chart);
  }

  /** A mark at the top for each, and a line down from it while they are few. */
  private drawEvents(chart: uPlot): void {
    const { ctx, bbox } = chart;
    const times = this.events.filter((time) => time >= this.range[0] && time <= this.range[1]);
    const size = 3 * devicePixelRatio;
    ctx.save();
    ctx.fillStyle = themed("--faint");
    for (const time of times) {
      const x = Math.round(chart.valToPos(time, "x", true));
      ctx.globalAlpha = 0.16;
      if (times.length <= 40) ctx.fillRect(x, bbox.top, devicePixelRatio, bbox.height);
      ctx.globalAlpha = 0.7;
      ctx.fill(new Path2D(`M${x + 0.5} ${bbox.top}l${-size} ${-1.5 * size}h${2 * size}z`));
    }
    ctx.restore();
  }

  /** Each line of a sweep has its parameters above its last dot, where there is room. */
  private nameFamilies(chart: uPlot): void {
    const { ctx, bbox } = chart;
    if (!this.curves.some(({ cases }) => cases)) return;
    const taken: number[] = [];
    ctx.save();
    const font = FONT.replace(/^\d+/, (size) => String(Number(size) * devicePixelRatio));
    Object.assign(ctx, { font, fillStyle: themed("--faint"), textAlign: "left", textBaseline: "bottom" });
    for (const { x, y, cases } of this.curves) {
      for (const { rows, label } of cases?.families ?? []) {
        const row = rows.findLast(
          (each) => x[each] >= this.range[0] && x[each] <= this.range[1] && !Number.isNaN(y[each]),
        );
        if (row === undefined) continue;
        const [left, top] = [chart.valToPos(x[row], "x", true), chart.valToPos(y[row], "y", true)];
        if (taken.some((other) => Math.abs(other - top) < 14 * devicePixelRatio)) continue;
        taken.push(top);
        const width = ctx.measureText(label).width;
        ctx.fillText(
          label,
          Math.max(Math.min(left - width / 2, bbox.left + bbox.width - width), bbox.left),
          top - 5 * devicePixelRatio,
        );
      }
    }
    ctx.restore();
  }

  private zoomToSelection(chart: uPlot): void {
    const { left, width } = chart.select;
    chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (width > 3) this.host.zoom(this, [chart.posToVal(left, "x"), chart.posToVal(left + width, "x")]);
  }

  /** The place along the curves of an event near the pointer, or else of the nearest row. */
  private nearest(chart: uPlot, left: number, top: number): number | undefined {
    const away = (x: number): number => Math.abs(chart.valToPos(x, "x") - left);
    const closest = (sorted: ArrayLike<number>): number => {
      const next = Math.min(rankOf(sorted, chart.posToVal(left, "x")), sorted.length - 1);
      return next > 0 && away(sorted[next - 1]) < away(sorted[next]) ? sorted[next - 1] : sorted[next];
    };
    if (this.events.length > 0 && away(closest(this.events)) < 4) return closest(this.events);
    let [best, least] = [undefined as number | undefined, Infinity];
    for (const { along, x, y } of this.curves) {
      if (x === along) {
        // A later curve counts only where the first does not reach.
        if (x.length > 0 && away(closest(x)) < least - 20) [best, least] = [closest(x), away(closest(x))];
        continue;
      }
      for (let row = 0; row < x.length; row += Math.ceil(x.length / 20000)) {
        const distance = Math.hypot(away(x[row]), chart.valToPos(y[row], "y") - top);
        if (distance < least) [best, least] = [along[row], distance];
      }
    }
    return best;
  }

  /** Scales the range about a value, and then moves it by a share of its width. */
  move(factor: number, centre: number, share = 0): void {
    const shift = share * (this.range[1] - this.range[0]);
    this.host.zoom(this, this.range.map((end) => centre + (end - centre) * factor + shift) as Range);
  }

  private listen(chart: uPlot): void {
    const { over } = chart;
    over.onmousemove = ({ offsetX, offsetY }) => this.host.point(this, this.nearest(chart, offsetX, offsetY));
    over.ondblclick = () => this.host.zoom(this);
    over.onmouseleave = () => this.host.point(this);
    over.onwheel = (event) => {
      event.preventDefault();
      const { deltaX, deltaY, shiftKey, offsetX } = event;
      const sideways = shiftKey || Math.abs(deltaX) > Math.abs(deltaY);
      if (sideways) this.move(1, 0, (deltaX || deltaY) / over.clientWidth);
      else this.move(Math.exp(deltaY / 400), chart.posToVal(offsetX, "x"));
    };
  }
}
