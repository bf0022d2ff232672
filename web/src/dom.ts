// Elements are only ever made here, from nodes and strings, so that a model's text cannot become markup.

type Child = Node | string | null | undefined | false;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** One of the elements of index.html. */
export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Fills a list again, and gives the focus back to the control of the same label. */
export function refill(list: HTMLElement, ...children: Child[]): void {
  const label = list.contains(document.activeElement) ? document.activeElement?.ariaLabel : null;
  fill(list, ...children);
  if (label) list.querySelector<HTMLElement>(`[aria-label="${CSS.escape(label)}"]`)?.focus({ preventScroll: true });
}

/** Makes a group of buttons choose one of their values. */
export function offerChoice(group: HTMLElement, choose: (value: string) => void): void {
  const buttons = [...group.querySelectorAll("button")];
  for (const button of buttons) {
    button.onclick = () => {
      for (const other of buttons) other.ariaPressed = String(other === button);
      choose(button.value);
    };
  }
}

/** Marks a field and says what is wrong with its text; or, without a complaint, takes the mark away. */
export function complain(field: HTMLInputElement | HTMLSelectElement, complaint = ""): void {
  field.ariaInvalid = String(complaint !== "");
  field.setCustomValidity(complaint);
  if (complaint) field.reportValidity();
}

/** A piece of a curve, for a legend. */
export function swatch(colour: string, dash: number[], opacity: number): SVGElement {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const line = svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path"));
  const attributes = { class: "swatch", width: 20, height: 8, stroke: colour, "stroke-width": 2, opacity };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, String(value));
  line.setAttribute("d", "M0 4H20");
  line.setAttribute("stroke-dasharray", dash.join(" "));
  return svg;
}

/** The value of one of the style sheet's variables, in the present theme. */
export function themed(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/** A list shows this many entries, and then a button for more. */
const PAGE = 200;

/** Makes the first rows of a list, and a button that makes the next. */
export function paged(rows: (() => HTMLElement)[]): HTMLElement[] {
  const made = rows.slice(0, PAGE).map((row) => row());
  if (rows.length <= PAGE) return made;
  const more = make("button", { className: "link" }, `Show more (${rows.length - PAGE} left)`);
  more.onclick = () => more.replaceWith(...paged(rows.slice(PAGE)));
  return [...made, more];
}
