// From the runs and the user's choices to the curves that are drawn.
import type { Quantity } from "../api";
import { themed } from "../dom";
import type { Results } from "../results";
import type { ShownResult } from "../runs";
import { casesOf } from "./cases";
import { type Curve, type Range, rowsIn } from "./curve";
import { spectrum } from "./spectrum";

export interface Choices {
  /** Each variable, and the number of its colour. */
  plotted: Map<string, number>;
  mode: string;
  /** For the mode `xy`. */
  against: string;
  displayUnits: boolean;
  decibels: boolean;
  /** The other modes show only this part of the time. */
  period?: Range;
}

/** In the unit of `reference` if they convert, or if they have none: then they are taken to be in it already. */
function inShownUnit(
  values: Float64Array,
  own: Quantity,
  reference: Quantity,
  display: boolean,
): [Float64Array, string] {
  let [scale, offset, shown] = [1, 0, own.unit === "" || own.unit === reference.unit ? reference : own];
  if (shown !== reference && own.base && own.base.kind === reference.base?.kind) {
    scale = own.base.scale / reference.base.scale;
    offset = reference.relative ? 0 : (own.base.offset - reference.base.offset) / reference.base.scale;
    shown = reference;
  }
  const target = (display && shown.display) || { unit: shown.unit, scale: 1, offset: 0 };
  [scale, offset] = [target.scale * scale, target.scale * offset + target.offset];
  return [scale === 1 && offset === 0 ? values : values.map((value) => scale * value + offset), target.unit];
}

async function curvesOf(source: ShownResult, results: Results, choices: Choices): Promise<Curve[]> {
  const { result } = source;
  const { byName, abscissa, isTable, varied } = result.catalog;
  const names = [...choices.plotted.keys()].filter((name) => byName.has(name));
  const [first, ...columns] = await result.read([...names, ...varied.slice(1)]);
  const against = choices.mode === "xy" ? choices.against : abscissa.name;
  const cases = varied.length > 0 ? casesOf(result, [first, ...columns.slice(names.length)], against) : undefined;
  const palette = themed("--curves").split(/\s+/);
  const along = isTable ? first.map((_, row) => row + 1) : first;
  const curves = names.map((name, i): Curve => {
    const own = byName.get(name) as Quantity;
    const variable = results.variable(name) ?? own;
    const [y, unit] = inShownUnit(columns[i], own, variable, choices.displayUnits);
    const colour = palette[(choices.plotted.get(name) ?? 0) % palette.length];
    return { variable, source, colour, along, x: first, y, unit, axis: abscissa, cases };
  });
  if (choices.mode === "time") return curves;

  const rows = choices.period && result.isOverTime ? rowsIn(along, choices.period) : [0, along.length];
  const part = along.subarray(...rows);
  if (choices.mode === "spectrum") {
    return (result.isOverTime ? curves : []).map((curve) => {
      const [x, amplitudes] = spectrum(part, curve.y.subarray(...rows));
      const y = choices.decibels ? amplitudes.map((amplitude) => 20 * Math.log10(amplitude)) : amplitudes;
      const unit = choices.decibels ? `dB re 1 ${curve.unit}`.trim() : curve.unit;
      const variable: Quantity = { ...curve.variable, type: "Real", literals: undefined };
      return { ...curve, variable, along: x, x, y, unit, axis: { name: "frequency", unit: "Hz" } };
    });
  }
  const onAxis = curves.find(({ variable }) => variable.name === against);
  if (!onAxis) return [];
  const axis = { name: against, unit: onAxis.unit, literals: onAxis.variable.literals };
  const shared = { along: part, x: onAxis.y.subarray(...rows), axis };
  return curves
    .filter((curve) => curve !== onAxis)
    .map((curve) => ({ ...curve, ...shared, y: curve.y.subarray(...rows) }));
}

/** By variable, and for each in the order of the runs. */
export async function makeCurves(shown: ShownResult[], results: Results, choices: Choices): Promise<Curve[]> {
  const order = [...choices.plotted.keys()];
  const curves = await Promise.all(shown.map((source) => curvesOf(source, results, choices)));
  return curves.flat().sort((a, b) => order.indexOf(a.variable.name) - order.indexOf(b.variable.name));
}
