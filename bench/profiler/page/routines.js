// The table of routines.
import { createHtmlElement, createSwatch, getElement } from "./dom.js";
import { enteredRoutines, formatNonzero, formatPercent, profile, total } from "./profile.js";
import { showRoutineSource } from "./source.js";
/** @import { Cost, Routine } from "./profile.js" */

export function showRoutines(sortedBy = "own") {
  /** @type {Record<string, (routine: Routine) => number>} */
  const metrics = {
    own: (routine) => routine.own.busy,
    inclusive: (routine) => routine.inclusive.busy,
    [profile.waits_name]: (routine) => routine.own.waits,
    idle: (routine) => routine.own.idle,
    calls: (routine) => routine.calls,
    "per call": (routine) => Math.round(routine.inclusive.busy / routine.calls),
  };
  const headings = Object.keys(metrics).map((name) => {
    const heading = createHtmlElement("th", { class: name === sortedBy ? "sorted" : "" }, name);
    heading.onclick = () => showRoutines(name);
    return heading;
  });
  const body = createHtmlElement("tbody");
  for (const routine of [...enteredRoutines].sort((a, b) => metrics[sortedBy](b) - metrics[sortedBy](a))) {
    /** @type {(cost: Cost, opacity: number) => HTMLElement} */
    const createBar = (cost, opacity) =>
      createHtmlElement("i", {
        style: `width:${formatPercent(cost.busy, total.busy)};background:${routine.colour};opacity:${opacity}`,
      });
    const writer = routine.written_by ? ` (written by ${routine.written_by.join(", ")})` : "";
    const row = createHtmlElement(
      "tr",
      {},
      createHtmlElement("td", { class: "left" }, createSwatch(routine.colour), routine.name + writer),
      createHtmlElement(
        "td",
        { class: "bar" },
        createHtmlElement("div", {}, createBar(routine.inclusive, 0.25), createBar(routine.own, 1)),
      ),
      createHtmlElement("td", { class: "secondary" }, formatPercent(routine.own.busy)),
      ...Object.values(metrics).map((metric) => createHtmlElement("td", {}, formatNonzero(metric(routine)))),
    );
    row.onclick = () => showRoutineSource(routine);
    body.append(row);
  }
  const head = createHtmlElement(
    "tr",
    {},
    createHtmlElement("th", { class: "left" }, "routine"),
    createHtmlElement("th"),
    createHtmlElement("th", {}, "share"),
    ...headings,
  );
  getElement("routines").replaceChildren(createHtmlElement("thead", {}, head), body);
}
