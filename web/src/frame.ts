// The page's own furniture: its theme, and the divider between the diagram and the plots.
import { byId } from "./dom";

/** It follows the system until the user chooses. */
export function offerThemes(changed: () => void): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const apply = (): void => {
    root.dataset.theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
    byId("theme").textContent = root.dataset.theme === "dark" ? "Light" : "Dark";
    changed();
  };
  system.onchange = apply;
  byId("theme").onclick = () => {
    localStorage.setItem("theme", root.dataset.theme === "dark" ? "light" : "dark");
    apply();
  };
  apply();
}

/** The diagram or the documentation takes the place of the plots. */
export function enlarge(isOn: boolean): void {
  document.body.classList.toggle("enlarged", isOn);
  byId("enlarge").textContent = isOn ? "Shrink" : "Enlarge";
}

export function offerDivider(): void {
  const divider = byId("divider");
  const set = (percent: number): void => {
    divider.ariaValueNow = String(Math.round(Math.min(Math.max(percent, 0), 94)));
    byId("model").style.height = `${divider.ariaValueNow}%`;
    enlarge(false);
  };
  byId("enlarge").onclick = () => enlarge(!document.body.classList.contains("enlarged"));
  divider.onpointerdown = (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  };
  divider.onpointermove = ({ pointerId, clientY }) => {
    const { top, height } = (divider.parentElement as HTMLElement).getBoundingClientRect();
    if (divider.hasPointerCapture(pointerId)) set((100 * (clientY - top)) / height);
  };
  divider.onkeydown = ({ key }) => {
    const step = { ArrowDown: 10, ArrowUp: -10 }[key];
    if (step) set(Number(divider.ariaValueNow) + step);
  };
}
