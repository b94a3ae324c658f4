// The call graph.
import { attachTooltip, createSvgElement, getElement, populateElement, requireValue } from "./dom.js";
import { enteredRoutines, formatNumber, formatPercent, profile, routines, total } from "./profile.js";
import { showRoutineSource } from "./source.js";
/** @import { Routine } from "./profile.js" */

// Draws a layered graph: each routine is to the right of all its callers, except for recursive calls.
export function drawGraph() {
  const [boxWidth, boxHeight, columnPitch, rowPitch, maxRoutineCount] = [168, 42, 236, 54, 40];
  const visibleRoutines = new Set(
    [...enteredRoutines].sort((a, b) => b.inclusive.busy - a.inclusive.busy).slice(0, maxRoutineCount),
  );
  /** @type {Map<string, { from: Routine, to: Routine, busy: number, calls: number, jump: boolean }>} */
  const edges = new Map();
  for (const call of profile.calls) {
    const [from, to] = [routines[call.caller], routines[call.callee]];
    if (!visibleRoutines.has(from) || !visibleRoutines.has(to)) continue;
    const key = `${call.caller} ${call.callee}`;
    const edge = edges.get(key) ?? { from, to, busy: 0, calls: 0, jump: true };
    edges.set(key, {
      from,
      to,
      busy: edge.busy + call.busy,
      calls: edge.calls + call.calls,
      jump: edge.jump && call.jump,
    });
  }
  const sortedEdges = [...edges.values()].sort((a, b) => b.busy - a.busy);

  /** @type {Map<Routine, { x: number, y: number }>} */
  const positions = new Map();
  /** @type {Routine[]} */
  const topologicalOrder = [];
  let rowCount = 0;
  /** @param {Routine} routine */
  function layOutRoutine(routine) {
    const row = rowCount;
    positions.set(routine, { x: 2, y: 12 + row * rowPitch });
    for (const edge of sortedEdges) if (edge.from === routine && !positions.has(edge.to)) layOutRoutine(edge.to);
    if (rowCount === row) rowCount += 1;
    topologicalOrder.unshift(routine);
  }
  for (const routine of routines) if (visibleRoutines.has(routine) && !positions.has(routine)) layOutRoutine(routine);
  topologicalOrder.forEach((routine, order) => {
    for (const { to } of sortedEdges.filter(
      (edge) => edge.from === routine && topologicalOrder.indexOf(edge.to) > order,
    )) {
      const position = requireValue(positions.get(to));
      position.x = Math.max(position.x, requireValue(positions.get(routine)).x + columnPitch);
    }
  });

  const graph = getElement("graph");
  for (const edge of sortedEdges) {
    const [from, to] = [requireValue(positions.get(edge.from)), requireValue(positions.get(edge.to))];
    const [x1, y1, x2, y2] = [from.x + boxWidth, from.y + boxHeight / 2, to.x, to.y + boxHeight / 2];
    const curve =
      edge.from === edge.to
        ? `M${x1},${y1} c34,0 0,-52 -24,-22`
        : `M${x1},${y1} c36,0 32,${y2 - y1} 68,${y2 - y1} L${x2},${y2}`;
    const path = createSvgElement("path", {
      d: curve,
      stroke: edge.to.colour,
      "stroke-dasharray": edge.jump ? "6 4" : "none",
      "stroke-width": 1.5 + (6 * edge.busy) / (total.busy || 1),
    });
    attachTooltip(
      path,
      () =>
        `${edge.from.name} to ${edge.to.name}\n${formatNumber(edge.calls)} times, ${formatNumber(edge.busy)} cycles`,
    );
    graph.append(path);
  }
  for (const [routine, { x, y }] of positions) {
    const name = routine.name.length > 22 ? `${routine.name.slice(0, 21)}\u2026` : routine.name;
    const kind = routine.handles_interrupts ? "interrupt" : "call";
    const metrics = `${formatPercent(routine.inclusive.busy)}, ${formatNumber(routine.calls)} ${kind}${routine.calls === 1 ? "" : "s"}`;
    const box = createSvgElement(
      "g",
      { transform: `translate(${x},${y})` },
      createSvgElement("rect", { width: boxWidth, height: boxHeight, rx: 7, stroke: routine.colour }),
      createSvgElement("text", { x: 11, y: 18 }, name),
      createSvgElement("text", { x: 11, y: 33 }, metrics),
    );
    box.onclick = () => showRoutineSource(routine);
    graph.append(box);
  }
  const width = Math.max(...[...positions.values()].map((position) => position.x)) + boxWidth + 24;
  populateElement(graph, { width, height: rowCount * rowPitch + 4 }, []);
}
