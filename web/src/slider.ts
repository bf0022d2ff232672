// The control of one parameter.
import type { Parameter } from "./api";
import { complain, make } from "./dom";
import { nameParts, numberAdvice, numberText, readNumber, unitText } from "./text";

/** From a slider's position, between 0 and 1, to a value, and back. */
interface Travel {
  value(position: number): number;
  position(value: number): number;
}

const STEPS = 200;

function linear(low: number, high: number): Travel {
  return { value: (position) => low + position * (high - low), position: (value) => (value - low) / (high - low) };
}

/** Between its bounds if they are near, and else from a tenth of its value to ten times that. */
function travelAround(centre: number, min: number, max: number, isLinear: boolean): Travel {
  const size = Math.abs(centre) || 1;
  if (max - min <= 20 * size && max > min) return linear(min, max);
  if (centre === 0 || isLinear) {
    const reach = isLinear ? Math.max(size, 10) : 1;
    return linear(Math.max(centre - reach, min), Math.min(centre + reach, max));
  }
  const ends = [centre / 10, centre * 10].map((end) => Math.min(Math.max(end, min), max));
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  return {
    value: (position) => low * (high / low) ** position,
    position: (value) => Math.log(value / low) / Math.log(high / low),
  };
}

export class ParameterControl {
  readonly element: HTMLElement;
  private readonly field: HTMLInputElement | HTMLSelectElement;
  private readonly slider?: HTMLInputElement;
  private travel?: Travel;
  private value = Number.NaN;
  private readonly scale: number;
  private readonly offset: number;

  /** `set` gets null for the model's own value. `isFinal` is false while the slider is still held. */
  constructor(
    readonly parameter: Parameter,
    private readonly set: (value: number | null, isFinal: boolean) => void,
  ) {
    const { name, description, structural, literals, display } = parameter;
    this.scale = display?.scale ?? 1;
    this.offset = display?.offset ?? 0;
    if (literals) {
      this.field = make(
        "select",
        { ariaLabel: name },
        ...literals.map((text, i) => make("option", { value: String(i + 1) }, text)),
      );
    } else if (parameter.type === "Boolean") {
      this.field = make("input", { type: "checkbox", ariaLabel: name });
    } else {
      this.field = make("input", { className: "number", inputMode: "decimal", ariaLabel: name });
      this.slider = make("input", { type: "range", min: "0", max: String(STEPS), ariaLabel: `Slider of ${name}` });
      this.slider.oninput = () => this.slide(false);
      this.slider.onchange = () => this.slide(true);
    }
    this.field.onchange = () => this.enter();
    const title = [name, description, structural && "A change compiles the model again."].filter(Boolean).join("\n");
    const reset = make(
      "button",
      { className: "link", ariaLabel: `Reset ${name}`, onclick: () => set(null, true) },
      "↺",
    );
    this.element = make(
      "div",
      { className: "parameter", title },
      make("span", { className: "name" }, nameParts(name).at(-1), " ", reset),
      this.field,
      !literals && make("span", { className: "name faint", title: unitText(parameter) }, unitText(parameter)),
      this.slider,
    );
  }

  show(value: number, isChanged: boolean): void {
    this.element.classList.toggle("changed", isChanged);
    if (Object.is(value, this.value)) return;
    this.value = value;
    const { field, slider } = this;
    complain(field);
    if (field instanceof HTMLInputElement && !slider) field.checked = value !== 0;
    else field.value = slider ? numberText(this.shown(value)) : String(value);
    if (!slider) return;
    slider.ariaValueText = field.value;
    slider.disabled = !Number.isFinite(value);
    // The range follows the model's own value, and one that is typed in beyond its ends.
    const position = this.travel?.position(this.shown(value)) ?? Number.NaN;
    if (!isChanged || !(Math.abs(position - 0.5) <= 0.505)) {
      const [min, max] = this.bounds();
      this.travel = travelAround(this.shown(value), min, max, this.parameter.type === "Integer" || this.offset !== 0);
    }
    if (this.slid() !== value) slider.valueAsNumber = STEPS * (this.travel?.position(this.shown(value)) || 0);
  }

  private shown(value: number): number {
    return this.scale * value + this.offset;
  }

  private own(shown: number): number {
    return Number(((shown - this.offset) / this.scale).toPrecision(15));
  }

  private bounds(): [number, number] {
    const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = this.parameter;
    return [this.shown(min), this.shown(max)];
  }

  /** The value at the slider's position, to three digits. */
  private slid(): number {
    const exact = this.travel?.value((this.slider?.valueAsNumber ?? 0) / STEPS) ?? Number.NaN;
    const [min, max] = this.bounds();
    const rounded = this.parameter.type === "Integer" ? Math.round(exact) : Number(exact.toPrecision(3));
    return this.own(Math.min(Math.max(rounded, min), max));
  }

  private slide(isFinal: boolean): void {
    if (isFinal || !this.parameter.structural) this.set(this.slid(), isFinal);
    else this.field.value = numberText(this.shown(this.slid()));
  }

  private enter(): void {
    const { field } = this;
    const isBox = field instanceof HTMLInputElement && field.type === "checkbox";
    const value = isBox ? Number(field.checked) : this.own(readNumber(field.value));
    const suits =
      this.parameter.type === "Real" ? Number.isFinite(value) : Math.abs(value) < 1e15 && Number.isInteger(value);
    const advice =
      this.parameter.type === "Real" ? numberAdvice(field.value, unitText(this.parameter)) : "Type a whole number.";
    complain(field, suits ? "" : advice);
    if (suits) this.set(value, true);
  }
}
