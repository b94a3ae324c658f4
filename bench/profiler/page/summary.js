// The totals, the picture and the legend.
import { createHtmlElement, createSwatch, getElement } from "./dom.js";
import {
  formatNumber,
  formatPercent,
  frames,
  getBusyCycles,
  idleColour,
  otherColour,
  palette,
  profile,
  rankedRoutines,
  total,
} from "./profile.js";

export function showSummary() {
  document.title = `${profile.program} - wick profile`;
  getElement("program").textContent = profile.program;
  /** @type {[name: string, metric: number, note: string][]} */
  const tiles = [
    [
      "cycles",
      profile.cycles,
      `${formatNumber(frames.length)} frame${frames.length === 1 ? "" : "s"} on the ${profile.machine.toUpperCase()}`,
    ],
    ["busy", total.busy, `${formatPercent(total.busy)} of the run`],
    [`lost to ${profile.waits_name}`, total.waits, `${formatPercent(total.waits, total.busy)} of busy time`],
    ["idle", total.idle, `${formatPercent(total.idle)} of the run`],
  ];
  const busiestFrame = frames[profile.worst_frame];
  if (busiestFrame) {
    const share = formatPercent(getBusyCycles(busiestFrame), profile.cycles_per_frame);
    tiles.push(["busiest frame", getBusyCycles(busiestFrame), `frame ${busiestFrame.frame}, ${share} of its length`]);
  }
  if (profile.includes_firmware) {
    const cycles = rankedRoutines.find((routine) => routine.name === "(ROM)")?.own.busy ?? 0;
    tiles.push(["built-in firmware", cycles, "its timing differs from the real ROM's"]);
  }
  for (const [name, metric, note] of tiles) {
    getElement("totals").append(
      createHtmlElement(
        "div",
        {},
        createHtmlElement("dt", {}, name),
        createHtmlElement("dd", {}, formatNumber(metric)),
        createHtmlElement("dd", {}, note),
      ),
    );
  }
  const png = Uint8Array.from(profile.picture.match(/../g) ?? [], (digits) => parseInt(digits, 16));
  getElement("picture").setAttribute("src", URL.createObjectURL(new Blob([png], { type: "image/png" })));

  /** @type {{ name: string, colour: string }[]} */
  const keys = rankedRoutines.slice(0, palette.length).filter((routine) => routine.own.busy);
  if (rankedRoutines.length > palette.length) keys.push({ name: "others", colour: otherColour });
  keys.push({ name: "idle", colour: idleColour });
  getElement("legend").append(...keys.map((key) => createHtmlElement("li", {}, createSwatch(key.colour), key.name)));
}
