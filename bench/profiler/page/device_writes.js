// The device writes of the last frame, plotted by line and cycle over its picture.
import { attachTooltip, createHtmlElement, createSwatch, getCanvas, getElement, requireValue } from "./dom.js";
import { formatNumber, otherColour, palette, profile } from "./profile.js";
import { showRoutineSource } from "./source.js";

const writePlot = { scale: 2, left: 36, top: 18, hitDistance: 8 };

/** @type {(label: string, site: { file?: string, line?: number }) => HTMLElement} */
function createSourceLink(label, site) {
  const button = createHtmlElement("button", {}, label);
  button.onclick = () => showRoutineSource(site);
  return button;
}

export function showDeviceWrites() {
  const { frame, line_count: lineCount, cycles_per_line: lineLength, area, sites, writes, notes } = profile.raster;
  const { scale, left, top, hitDistance } = writePlot;
  const [pictureStart, pictureCycles, pictureLines] = area;
  // A Spectrum's line starts inside the picture, so its plot is shifted to keep each row of the picture in one piece.
  const startCycle = pictureStart % lineLength;
  const shift = startCycle + pictureCycles > lineLength ? lineLength - startCycle + (lineLength - pictureCycles) / 2 : 0;
  const cycleWidth = scale * Math.round(512 / lineLength);
  /** @type {(time: number) => [x: number, y: number]} */
  const toPoint = (time) => [
    left + ((time + shift) % lineLength) * cycleWidth,
    top + Math.floor((time + shift) / lineLength) * scale,
  ];

  const targets = [...new Set(writes.map(([, , site]) => sites[site].target))];
  /** @type {(target: string) => string} */
  const getColour = (target) => palette[targets.indexOf(target)] ?? otherColour;
  const markers = writes.map(([line, cycle, site, text]) => {
    const [x, y] = toPoint(line * lineLength + cycle);
    return { x, y, site: sites[site], text: `line ${line}, cycle ${cycle}: ${text}` };
  });

  const canvas = getCanvas("writes");
  canvas.width = left + lineLength * cycleWidth;
  canvas.height = top + (lineCount + 1) * scale;
  const context = requireValue(canvas.getContext("2d"));
  const picture = /** @type {HTMLImageElement} */ (getElement("picture"));
  picture.decode().then(() => {
    context.fillStyle = "#000";
    context.fillRect(left, top, canvas.width, canvas.height);
    context.imageSmoothingEnabled = false;
    context.globalAlpha = 0.45;
    context.drawImage(picture, ...toPoint(pictureStart), pictureCycles * cycleWidth, pictureLines * scale);
    context.globalAlpha = 1;
    context.font = "11px system-ui, sans-serif";
    context.fillStyle = "#9994a5";
    for (let cycle = 0; cycle < lineLength; cycle += 32) {
      context.fillRect(toPoint(cycle)[0], top - 5, 1, 5);
      context.fillText(String(cycle), toPoint(cycle)[0] + 3, top - 6);
    }
    context.textAlign = "right";
    for (let line = 0; line < lineCount; line += 32) {
      context.fillRect(left - 5, top + line * scale, 5, 1);
      context.fillText(String(line), left - 8, top + line * scale + 4);
    }
    for (const { x, y, site } of markers) {
      context.fillStyle = getColour(site.target);
      context.fillRect(x - 2, y - 0.5, 5, scale + 1);
    }
  });

  /** @param {MouseEvent} event */
  function findMarker(event) {
    const zoom = canvas.width / canvas.clientWidth;
    let [nearest, minDistance] = [markers.at(markers.length), hitDistance];
    for (const marker of markers) {
      const distance = Math.hypot(marker.x - event.offsetX * zoom, marker.y + scale / 2 - event.offsetY * zoom);
      if (distance < minDistance) [nearest, minDistance] = [marker, distance];
    }
    return nearest;
  }
  attachTooltip(canvas, (event) => {
    const marker = findMarker(event);
    canvas.style.cursor = marker ? "pointer" : "";
    return marker ? `${marker.text}\n${marker.site.location}` : "";
  });
  canvas.onclick = (event) => showRoutineSource(findMarker(event)?.site ?? {});

  getElement("writes-caption").textContent =
    `${formatNumber(writes.length)} in frame ${frame}, by cycle and line; click one for its source`;
  getElement("writes-legend").append(
    ...targets.map((target) => createHtmlElement("li", {}, createSwatch(getColour(target)), target)),
  );
  getElement("missed-borders").append(
    ...notes.map((note) => createHtmlElement("li", {}, createSourceLink(note.text, note))),
  );
}
