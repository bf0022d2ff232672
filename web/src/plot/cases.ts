// The runs of a sweep: which parameters each row had, and which rows make a curve together.
import type { Result } from "../results";
import { valueText } from "../text";

/** Rows that differ in one parameter alone, in the order of its values. */
export interface Family {
  rows: number[];
  /** The values of the other parameters. */
  label: string;
}

export interface Cases {
  families: Family[];
  /** The parameters of a row, but for the one on the axis. */
  describe(row: number): string;
}

/** `values` has a column for each of the catalog's `varied`. `against` names what is on the axis. */
export function casesOf({ catalog }: Result, values: Float64Array[], against: string): Cases {
  const parameters = catalog.varied.map((name, i) => ({
    quantity: catalog.byName.get(name) ?? catalog.abscissa,
    values: values[i],
  }));
  const setting = (row: number, but: string): string =>
    parameters
      .filter(({ quantity }) => quantity.name !== but)
      .map(({ quantity, values }) => `${quantity.name} = ${valueText(quantity, values[row])}`)
      .join(", ");
  const along = parameters.find(({ quantity }) => quantity.name === against) ?? parameters[0];
  const others = parameters.filter((each) => each !== along);
  const groups = new Map<string, number[]>();
  for (const row of along.values.keys()) {
    const key = others.map(({ values }) => values[row]).join();
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(row);
  }
  const family = (rows: number[]): Family => ({
    rows: rows.sort((a, b) => along.values[a] - along.values[b]),
    label: setting(rows[0], along.quantity.name),
  });
  return {
    families: [...groups.values()].filter((rows) => rows.length > 1).map(family),
    describe: (row) => setting(row, against),
  };
}
