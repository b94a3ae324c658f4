// The routine that ran at each beam position of one frame.
import { attachTooltip, getCanvas, getElement, requireValue } from "./dom.js";
import { formatNumber, idleColour, iteratePairs, profile, routines } from "./profile.js";
/** @import { Frame, Routine } from "./profile.js" */

// Draws one pixel for each cycle and one row for each scan line, offset so that the screen area is centred horizontally.
/** @param {Frame} frame */
export function drawRaster(frame) {
  const canvas = getCanvas("raster");
  const [firstPixel, screenWidth, screenLines] = profile.screen_area;
  const width = (canvas.width = profile.cycles_per_line);
  const height = (canvas.height = Math.ceil(profile.cycles_per_frame / width));
  const left = (width - screenWidth) / 2;
  const top = Math.round((firstPixel - left) / width);
  const shift = top * width + left - firstPixel;
  const context = requireValue(canvas.getContext("2d"));

  /** @type {{ routine?: Routine, from: number, cycles: number }[]} */
  const intervals = [];
  let cycle = frame.start;
  for (const [index, cycles] of iteratePairs(frame.timeline)) {
    intervals.push({ routine: routines[index], from: cycle, cycles });
    context.fillStyle = routines[index]?.colour ?? idleColour;
    for (
      let offset = Math.max(0, cycle + shift), end = cycle + shift + cycles;
      offset < end;
      offset += width - (offset % width)
    ) {
      context.fillRect(offset % width, Math.floor(offset / width), end - offset, 1);
    }
    cycle += cycles;
  }
  context.fillStyle = "#0005";
  context.beginPath();
  context.rect(0, 0, width, height);
  context.rect(left, top, screenWidth, screenLines);
  context.fill("evenodd");

  getElement("raster-caption").textContent = intervals.length
    ? `the routine at each beam position in frame ${frame.frame}; the border is dimmed`
    : `not recorded for frame ${frame.frame}: only the first frames and the busiest frame are recorded`;
  attachTooltip(canvas, (event) => {
    const line = Math.floor((event.offsetY * height) / canvas.clientHeight);
    const offset = line * width + Math.floor((event.offsetX * width) / canvas.clientWidth) - shift;
    const interval = intervals.find(({ from, cycles }) => offset >= from && offset < from + cycles);
    if (!interval) return "";
    const time = offset + profile.interrupt_cycle;
    const position = `line ${Math.floor(time / width) % height}, cycle ${time % width}`;
    return `${interval.routine?.name ?? "idle"}, for ${formatNumber(interval.cycles)} cycles\n${position}`;
  });
}
