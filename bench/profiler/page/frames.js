// The cost of each frame, and the selection of a frame.
import { attachTooltip, getCanvas, requireValue } from "./dom.js";
import {
  formatNumber,
  formatPercent,
  frames,
  getBusyCycles,
  idleColour,
  iteratePairs,
  profile,
  routines,
} from "./profile.js";
import { drawRaster } from "./raster.js";

// Frames without idle time mostly belong to start-up, so the initial selection is the busiest frame that has idle time.
const framesWithIdleTime = frames.filter((frame) => frame.idle > profile.cycles_per_line && frame.timeline.length);
let selectedFrameIndex = framesWithIdleTime.length
  ? frames.indexOf(framesWithIdleTime.reduce((a, b) => (b.busy > a.busy ? b : a)))
  : profile.worst_frame;

function drawFrames() {
  const canvas = getCanvas("frames");
  const [left, top, bottom] = [58, 8, 20];
  const width = canvas.clientWidth - left;
  const height = canvas.clientHeight - top - bottom;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = requireValue(canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(left, top);

  // If there are more frames than pixels, each column shows the busiest of its frames.
  const stride = Math.ceil(frames.length / width);
  /** @type {number[]} */
  const columns = [];
  frames.forEach((frame, index) => {
    const column = Math.floor(index / stride);
    if (index % stride === 0 || frame.busy > frames[columns[column]].busy) columns[column] = index;
  });
  const pitch = Math.min(width / columns.length, 48);
  const scale = height / profile.cycles_per_frame;
  columns.forEach((index, column) => {
    const x = Math.round(column * pitch);
    const barWidth = Math.round((column + 1) * pitch) - x - (pitch >= 5 ? 1 : 0);
    context.fillStyle = idleColour;
    context.fillRect(x, 0, barWidth, height);
    let y = height;
    for (const [routine, cycles] of [...iteratePairs(frames[index].shares)].sort(
      (a, b) => routines[a[0]].rank - routines[b[0]].rank,
    )) {
      context.fillStyle = routines[routine].colour;
      context.fillRect(x, (y -= cycles * scale), barWidth, cycles * scale);
    }
  });

  context.font = "11px system-ui, sans-serif";
  context.textAlign = "right";
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    context.fillStyle = "#fff2";
    context.fillRect(0, Math.round(height * (1 - share)), width, 1);
    context.fillStyle = "#9994a5";
    context.fillText(
      share === 1 ? formatNumber(profile.cycles_per_frame) : `${100 * share}%`,
      -8,
      height * (1 - share) + 4,
    );
  }
  const marker = (Math.floor(selectedFrameIndex / stride) + 0.5) * pitch;
  context.fillStyle = "#fff";
  context.fillRect(marker - 0.5, 0, 1, height + 5);
  context.textAlign = marker > width - 40 ? "right" : "center";
  context.fillText(`frame ${frames[selectedFrameIndex].frame}`, marker, height + 17);

  /** @type {(event: MouseEvent) => number} */
  const getFrameIndex = (event) => columns[Math.floor((event.offsetX - left) / pitch)];
  canvas.onclick = (event) => selectFrame(getFrameIndex(event));
  canvas.onkeydown = (event) => selectFrame(selectedFrameIndex + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0));
  attachTooltip(canvas, (event) => {
    const frame = frames[getFrameIndex(event)];
    if (!frame) return "";
    const shares = [...iteratePairs(frame.shares)].sort((a, b) => b[1] - a[1]).slice(0, 6);
    return [
      `frame ${frame.frame}: ${formatNumber(frame.busy)} busy, ${formatPercent(getBusyCycles(frame), profile.cycles_per_frame)}`,
      ...shares.map(([routine, cycles]) => `${routines[routine].name}: ${formatNumber(cycles)}`),
    ].join("\n");
  });
}

/** @param {number} index */
function selectFrame(index) {
  if (!frames[index]) return;
  selectedFrameIndex = index;
  drawFrames();
  drawRaster(frames[index]);
}

export function showFrames() {
  selectFrame(selectedFrameIndex);
  onresize = () => selectFrame(selectedFrameIndex);
}
