// The diagram and the documentation of the model, or of a component that the user has gone into.
import { api, type Drawing } from "./api";
import { documentation } from "./documentation";
import { byId, fill, make, offerChoice } from "./dom";
import { nameParts } from "./text";

/** A small diagram is not blown up to fill the pane. */
const MOST_PIXELS_PER_UNIT = 3.5;

export class Diagram {
  private modelName = "";
  /** The component that is shown from inside, and the one in it that is picked. Empty for the model, and for none. */
  private inside = "";
  private picked = "";
  private requests = 0;
  private svg?: SVGSVGElement;
  /** As JSON. Most saves and most sliders leave it as it is. */
  private shown = "";
  private whole = new DOMRect();
  /** What the user has zoomed or moved to. */
  private view?: DOMRect;
  private readonly pane = byId("diagram");

  /** `scoped` gets the component whose variables and parameters are to be listed. */
  constructor(private readonly scoped: (path: string) => void) {
    offerChoice(byId("layers"), (layer) => {
      for (const id of ["diagram", "documentation"]) byId(id).hidden = id !== layer;
    });
    byId("open").onclick = () => this.enter(this.picked);
    new ResizeObserver(() => this.frame()).observe(this.pane);
    this.listen();
  }

  async refresh(modelName = this.modelName): Promise<void> {
    this.modelName = modelName;
    const request = ++this.requests;
    const drawing = await api.drawing(this.inside).catch((error: Error) => error);
    if (request !== this.requests) return;
    const problem = drawing instanceof Error ? drawing : drawing.messages.find(({ severity }) => severity === "error");
    if (!(drawing instanceof Error) && drawing.svg) {
      this.show(drawing);
    } else if (problem && "code" in problem && problem.code === "usage" && this.inside) {
      this.leave();
    } else if (!this.svg) {
      fill(this.pane, make("p", { className: "empty" }, "There is no diagram until the model can be read."));
    }
  }

  /** Lets go of what is picked, or else goes one level up. */
  back(): void {
    if (this.picked) this.pick("");
    else if (this.inside) this.leave();
  }

  private leave(): void {
    this.enter(nameParts(this.inside).slice(0, -1).join("."));
  }

  private async enter(path: string): Promise<void> {
    const hadFocus = byId("model").contains(document.activeElement);
    this.inside = path;
    this.view = undefined;
    this.pick("");
    await this.refresh();
    if (hadFocus) byId("crumbs").querySelector<HTMLElement>("[aria-current]")?.focus();
  }

  private pick(path: string): void {
    this.picked = path;
    this.mark();
    this.scoped(path || this.inside);
  }

  private mark(): void {
    let canOpen = false;
    for (const part of this.pane.querySelectorAll<SVGElement>("[role=button]")) {
      if (part.classList.toggle("picked", part.dataset.path === this.picked)) canOpen = part.matches(".component");
    }
    byId("picked").hidden = this.picked === "";
    byId("picked-name").textContent = nameParts(this.picked).at(-1) ?? "";
    byId("open").hidden = !canOpen;
  }

  private show(drawing: Drawing): void {
    const look = JSON.stringify([drawing, this.inside, this.modelName]);
    if (look === this.shown) return;
    this.shown = look;
    const focused = this.pane.querySelector<SVGElement>(":focus")?.dataset.path;
    const parsed = new DOMParser().parseFromString(drawing.svg, "image/svg+xml").documentElement;
    if (!(parsed instanceof SVGSVGElement)) return;
    this.svg = parsed;
    this.whole = DOMRect.fromRect(parsed.viewBox.baseVal);
    parsed.querySelector("title")?.remove();
    fill(this.pane, parsed);
    for (const part of parsed.querySelectorAll<SVGElement>(".component, .connector")) {
      if (!part.dataset.path) continue;
      Object.assign(part, { role: "button", tabIndex: 0, ariaLabel: part.dataset.path });
      if (part.dataset.path === focused) part.focus();
    }
    this.mark();
    this.frame();
    fill(byId("documentation"), ...documentation(drawing));

    const parts = this.inside ? nameParts(this.inside) : [];
    const crumbs = [nameParts(this.modelName).at(-1), ...parts].map((name, depth) => {
      const onclick = (): Promise<void> => this.enter(parts.slice(0, depth).join("."));
      return make("button", { className: "link", ariaCurrent: depth === parts.length ? "page" : null, onclick }, name);
    });
    const type =
      this.inside && make("span", { className: "faint", title: drawing.type }, ` ${nameParts(drawing.type).at(-1)}`);
    fill(byId("crumbs"), ...crumbs.flatMap((crumb, i) => [i > 0 && " › ", crumb]), type);
  }

  private frame(): void {
    const { x, y, width, height } = this.whole;
    const wide = Math.max(width, this.pane.clientWidth / MOST_PIXELS_PER_UNIT);
    const high = Math.max(height, this.pane.clientHeight / MOST_PIXELS_PER_UNIT);
    const box = this.view ?? new DOMRect(x - (wide - width) / 2, y - (high - height) / 2, wide, high);
    this.svg?.setAttribute("viewBox", `${box.x} ${box.y} ${box.width} ${box.height}`);
    const pixel = Math.max(box.width / this.pane.clientWidth, box.height / this.pane.clientHeight);
    this.pane.style.setProperty("--pixel", `${pixel}px`);
  }

  /** Scales the view about a point of the screen, and then moves it by some pixels. */
  private move(factor: number, clientX: number, clientY: number, byX = 0, byY = 0): void {
    const toDiagram = this.svg?.getScreenCTM()?.inverse();
    if (!this.svg || !toDiagram) return;
    const { x, y, width, height } = this.svg.viewBox.baseVal;
    const at = new DOMPoint(clientX, clientY).matrixTransform(toDiagram);
    const left = at.x + (x - at.x) * factor - byX * toDiagram.a;
    this.view = new DOMRect(left, at.y + (y - at.y) * factor - byY * toDiagram.d, width * factor, height * factor);
    this.frame();
  }

  private listen(): void {
    const { pane } = this;
    const partAt = (event: Event): SVGElement | null => (event.target as Element).closest("[role=button]");
    const open = (part: SVGElement | null): void => {
      if (part?.matches(".component")) this.enter(part.dataset.path ?? "");
    };
    let dragged = 0;
    pane.onpointerdown = () => {
      dragged = 0;
    };
    pane.onpointermove = ({ buttons, movementX, movementY }) => {
      if (buttons !== 1) return;
      dragged += Math.hypot(movementX, movementY);
      if (dragged > 3) this.move(1, 0, 0, movementX, movementY);
    };
    pane.onclick = (event) => {
      if (dragged <= 3) this.pick(partAt(event)?.dataset.path ?? "");
    };
    pane.ondblclick = (event) => {
      this.view = undefined;
      if (partAt(event)) open(partAt(event));
      else this.frame();
    };
    pane.onwheel = (event) => {
      event.preventDefault();
      this.move(Math.exp(event.deltaY / 500), event.clientX, event.clientY);
    };
    pane.onkeydown = (event) => {
      const part = partAt(event);
      if (!part) return;
      const { x, y, width, height } = part.getBoundingClientRect();
      const factor = { "+": 0.7, "=": 0.7, "-": 1 / 0.7 }[event.key];
      if (event.key === " ") this.pick(part.dataset.path ?? "");
      else if (event.key === "Enter") open(part);
      else if (factor) this.move(factor, x + width / 2, y + height / 2);
      else return;
      event.preventDefault();
    };
  }
}
