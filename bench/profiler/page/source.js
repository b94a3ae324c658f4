// The annotated source.
import { createHtmlElement, getElement, requireValue } from "./dom.js";
import { formatNonzero, formatNumber, profile, rankedRoutines, routines } from "./profile.js";
/** @import { LineCost } from "./profile.js" */

/** @typedef {{ text: string, cost?: LineCost }} Row `cost` is absent for a line without code */

/** @type {Map<string, Row[]>} */
const listings = new Map();
const disassembly = "(no source)";

function buildListings() {
  for (const [file, lines] of Object.entries(profile.sources))
    listings.set(
      file,
      lines.map((text) => ({ text })),
    );
  for (const cost of profile.lines) (requireValue(listings.get(cost.file))[cost.line - 1] ??= { text: "" }).cost = cost;
  /** @type {Row[]} */
  const rows = [];
  let previous;
  for (const cost of profile.disassembly) {
    const routine = routines[cost.routine];
    if (routine !== previous) {
      previous = routine;
      rows.push({ text: `${routine.name}:` });
      if (!routine.file) Object.assign(routine, { file: disassembly, line: rows.length });
    }
    rows.push({ text: `    ${cost.text}`, cost });
  }
  if (rows.length) listings.set(disassembly, rows);
  for (const file of listings.keys()) {
    const button = createHtmlElement("button", {}, file);
    button.onclick = () => showSource(file);
    getElement("files").append(button);
  }
}

/** @param {string} text */
function highlightSyntax(text) {
  const [, label, code, comment] = requireValue(text.match(/^([^\s;*]*)((?!^\*)(?:"[^"]*"|'[^']'|[^;])*|)(.*)$/s));
  return [
    createHtmlElement("span", { class: "label" }, label),
    code,
    createHtmlElement("span", { class: "comment" }, comment),
  ];
}

const maxLineCycles = [...profile.lines, ...profile.disassembly].reduce(
  (maximum, cost) => Math.max(maximum, cost.busy),
  1,
);

/**
 * @param {Row} row
 * @param {number} index
 */
function createSourceRow({ text, cost }, index) {
  const indirectCycles = cost ? (cost.expanded?.busy ?? 0) + (cost.called ?? 0) : 0;
  const intensity = cost ? Math.sqrt(cost.busy / maxLineCycles) : 0;
  const isUnexecuted = cost && !cost.instructions && !cost.expanded;
  return createHtmlElement(
    "tr",
    {},
    createHtmlElement(
      "td",
      { style: `background:rgb(255 110 30 / ${(0.7 * intensity).toFixed(2)})` },
      formatNonzero(cost?.busy),
    ),
    ...[cost?.waits, cost?.idle, cost?.instructions].map((metric) =>
      createHtmlElement("td", { class: "secondary" }, formatNonzero(metric)),
    ),
    createHtmlElement("td", {}, indirectCycles ? `\u21B3 ${formatNumber(indirectCycles)}` : ""),
    createHtmlElement("td", { class: "dimmed" }, `${index + 1}`),
    createHtmlElement("td", { class: isUnexecuted ? "left dimmed" : "left" }, ...highlightSyntax(text)),
  );
}

/** @param {string} file */
function showSource(file, line = 1) {
  for (const button of getElement("files").children) button.className = button.textContent === file ? "open" : "";
  const body = createHtmlElement("tbody");
  Array.from(requireValue(listings.get(file)), (row, index) =>
    body.append(createSourceRow(row ?? { text: "" }, index)),
  );
  const headings = ["cycles", profile.waits_name, "idle", "runs", "", "line", ""].map((name) =>
    createHtmlElement("th", {}, name),
  );
  getElement("source").replaceChildren(createHtmlElement("thead", {}, createHtmlElement("tr", {}, ...headings)), body);
  const target = body.querySelectorAll("tr")[line - 1];
  if (target && line > 1) target.className = "target";
  getElement("listing").scrollTop = (target?.offsetTop ?? 0) - 110;
}

/** @param {{ file?: string, line?: number }} routine */
export function showRoutineSource(routine) {
  if (!routine.file || !listings.has(routine.file)) return;
  showSource(routine.file, routine.line);
  getElement("listing").parentElement?.scrollIntoView({ behavior: "smooth" });
}

export function showSourcePanel() {
  buildListings();
  const busiestRoutine = rankedRoutines.find((routine) => routine.file && listings.has(routine.file));
  if (busiestRoutine?.file) showSource(busiestRoutine.file, busiestRoutine.line);
}
