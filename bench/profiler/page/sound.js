// A piano roll of the PSG's channels above the peak level of all sound, in the same columns as the frame chart.
import { attachTooltip, getCanvas, getElement, requireValue } from "./dom.js";
import { frames, idleColour, profile } from "./profile.js";

const channelColours = ["#ffab40", "#4fc3f7", "#f06292"];
const noteNames = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
/** @type {(hertz: number) => number} Returns the MIDI note number, within the range of a piano and an octave more. */
const getNoteNumber = (hertz) => Math.min(Math.max(69 + 12 * Math.log2(hertz / 440), 12), 120);
/** @type {(number: number) => string} */
const formatNote = (number) => `${noteNames[Math.round(number) % 12]}${Math.floor(Math.round(number) / 12) - 1}`;

function drawSound() {
  const { first_frame: firstFrame, peaks, notes } = profile.sound;
  let [lowest, highest] = [Infinity, -Infinity];
  for (const [hertz] of notes.flat()) {
    if (hertz) [lowest, highest] = [Math.min(lowest, getNoteNumber(hertz)), Math.max(highest, getNoteNumber(hertz))];
  }
  if (lowest > highest) [lowest, highest] = [60, 60];
  [lowest, highest] = [12 * Math.floor(lowest / 12) - 3, 12 * Math.ceil(highest / 12) + 2];

  const canvas = getCanvas("sound");
  const hasNotes = notes.flat().some(([, volume]) => volume);
  const [left, rollHeight, waveHeight] = [58, hasNotes ? 170 : 0, 60];
  canvas.style.height = `${rollHeight + waveHeight}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = requireValue(canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(left, 0);
  const width = canvas.clientWidth - left;
  const stride = Math.ceil(frames.length / width);
  const pitch = Math.min(width / Math.ceil(frames.length / stride), 48) / stride;
  const rowHeight = rollHeight / (highest - lowest);
  /** @type {(number: number) => number} */
  const getRowTop = (number) => (highest - number - 0.5) * rowHeight;

  context.fillStyle = idleColour;
  context.fillRect(0, 0, frames.length * pitch, rollHeight + waveHeight);
  context.font = "11px system-ui, sans-serif";
  context.textAlign = "right";
  for (let number = lowest + 3; hasNotes && number < highest; number += 12) {
    context.fillStyle = "#fff2";
    context.fillRect(0, Math.round(getRowTop(number) + rowHeight / 2), width, 1);
    context.fillStyle = "#9994a5";
    context.fillText(formatNote(number), -8, getRowTop(number) + rowHeight / 2 + 4);
  }
  context.fillStyle = "#9994a5";
  context.fillText("level", -8, rollHeight + waveHeight / 2 + 4);

  const maxPeak = peaks.reduce((a, b) => Math.max(a, b), 1);
  frames.forEach(({ frame }, index) => {
    const x = Math.floor(index * pitch);
    const barWidth = Math.max(Math.floor((index + 1) * pitch) - x, 1);
    notes.forEach((channelNotes, channel) => {
      const [hertz, volume] = channelNotes[frame - firstFrame] ?? [0, 0];
      if (!volume) return;
      context.globalAlpha = 0.25 + (0.75 * volume) / 16;
      context.fillStyle = channelColours[channel];
      context.fillRect(x, getRowTop(hertz ? getNoteNumber(hertz) : lowest + 1), barWidth, Math.max(rowHeight, 2));
    });
    const height = Math.max(((peaks[frame - firstFrame] ?? 0) / maxPeak) * (waveHeight - 8), 1);
    context.globalAlpha = 1;
    context.fillStyle = "#9ccc65";
    context.fillRect(x, rollHeight + (waveHeight - height) / 2, barWidth, height);
  });

  attachTooltip(canvas, (event) => {
    const frame = frames[Math.floor((event.offsetX - left) / pitch)]?.frame;
    if (frame === undefined) return "";
    const lines = notes.flatMap((channelNotes, channel) => {
      const [hertz, volume] = channelNotes[frame - firstFrame] ?? [0, 0];
      const note = hertz ? `${formatNote(getNoteNumber(hertz))} (${hertz} Hz)` : "noise";
      return volume ? [`${"ABC"[channel]}: ${note}, ${volume === 16 ? "envelope" : `volume ${volume}`}`] : [];
    });
    return [`frame ${frame}: peak ${peaks[frame - firstFrame] ?? 0}`, ...lines].join("\n");
  });
}

export function showSound() {
  if (!profile.sound.peaks.length) return;
  getElement("sound-panel").hidden = false;
  drawSound();
  addEventListener("resize", drawSound);
}
