// Joins the parts of the page, and keeps them in step with the server.
import { api, Gone, type Model, type Run, type State } from "./api";
import { Diagram } from "./diagram";
import { byId } from "./dom";
import { enlarge, offerDivider, offerThemes } from "./frame";
import { MessageList } from "./messages";
import { ParameterList } from "./parameters";
import { Plots } from "./plot/plots";
import { Results } from "./results";
import { RunList } from "./runs";
import { counted, fileName, numberText } from "./text";
import { VariableTree } from "./variables";

const results = new Results();
const messages = new MessageList();
const runs: RunList = new RunList(() => plots.refresh());
const variables: VariableTree = new VariableTree(() => {
  enlarge(false);
  plots.refresh();
});
const plots = new Plots(results, runs, variables);
const parameters: ParameterList = new ParameterList(() => diagram.refresh());
const scopeButtons = document.querySelectorAll<HTMLButtonElement>(".scope");
const diagram = new Diagram((scope) => {
  variables.setScope(scope);
  parameters.setScope(scope);
  for (const button of scopeButtons) Object.assign(button, { hidden: scope === "", textContent: `× Only in ${scope}` });
});

let model: Model | null = null;
let plotted = "";

function showStatus(text: string, hasFailed = false): void {
  byId("status").textContent = text;
  byId("status").classList.toggle("failed", hasFailed);
}

function showActivity({ phase, messages }: Model, run: Run | undefined): void {
  const hasFailed = phase === "idle" && messages.some(({ severity }) => severity === "error");
  const percent = `${Math.floor(100 * (run?.progress ?? 0))}%`;
  const isUnderWay = phase === "running" && run?.state === "running";
  if (phase === "compiling") showStatus("Compiling…");
  else if (phase === "running") showStatus(isUnderWay ? `Running… ${percent}` : "Running…");
  else if (hasFailed)
    showStatus(
      results.list.some((each) => each.run.state === "done") ? "Failed; the last good curves stay" : "Failed",
      true,
    );
  else if (run?.state === "done") showStatus(`${counted(run.rows, "row")} in ${numberText(1000 * run.seconds, 2)} ms`);
  else showStatus(run ? `Stopped at ${percent}` : "Stopped");
  Object.assign(byId("progress"), { hidden: !isUnderWay, value: run?.progress ?? 0 });
  byId("run").textContent = phase === "idle" ? "Run" : "Stop";
  byId<HTMLButtonElement>("keep").disabled = !run || run.kept || run.rows === 0 || run.state === "running";
}

async function show(state: State): Promise<void> {
  await results.update(state);
  const before = model;
  model = state.model;
  document.body.classList.toggle("without-model", !model);
  if (model) plots.name = fileName(model.name);
  if (model && (!before || (!document.hasFocus() && model.phase === "idle"))) parameters.adopt(model.settings);
  messages.update([...(model?.messages ?? []), ...state.messages]);
  runs.update(results.list);
  variables.update(results.allCatalogs);
  if (model && model.edition !== before?.edition) diagram.refresh(model.name);
  // Many changes of state, such as the start of a run, bring no new curves.
  const shown = runs.shown.map(({ result: { run }, label, opacity }, _, all) => [
    run,
    opacity,
    all.length > 1 && label,
  ]);
  const curves = JSON.stringify([shown, [...variables.plotted]]);
  if (curves !== plotted || shown.length === 0) await plots.refresh();
  plotted = curves;
  // Until the curves have come, a slider's run changes nothing on the screen, so that the browser paints only once.
  const title = model?.name ?? state.runs.map(({ file }) => fileName(file)).join(", ");
  byId("title").textContent = title;
  document.title = `${title} – Sheave`;
  runs.draw();
  parameters.update(results.compiled, results.newest);
  if (model) showActivity(model, results.newest?.run);
  else showStatus("");
}

async function follow(): Promise<never> {
  for (let seen = -1; ; ) {
    try {
      const state = await api.state(seen);
      if (state.revision !== seen) await show(state);
      seen = state.revision;
    } catch (error) {
      seen = -1;
      if (error instanceof Gone) continue;
      console.error(error);
      showStatus("There is no answer from sheave view; has it ended?", true);
      await new Promise((resume) => setTimeout(resume, 2000));
    }
  }
}

byId("run").onclick = () => (model?.phase === "idle" ? parameters.send() : api.stop());
byId("keep").onclick = () => results.newest && api.keep(results.newest.run.id, true);
byId("plot-picked").onclick = () => variables.plotScope(results.newest);
for (const button of scopeButtons) button.onclick = () => diagram.back();
document.onkeydown = (event) => {
  const isTyping = (event.target as Element).matches("select, input:not([type=checkbox], [type=range])");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = {
    "/": () => byId("variable-search").focus(),
    r: () => model && byId("run").click(),
    k: () => model && byId("keep").click(),
    d: () => model && byId("enlarge").click(),
    Escape: () => diagram.back(),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
};
offerDivider();
offerThemes(() => plots.refresh());
follow();
