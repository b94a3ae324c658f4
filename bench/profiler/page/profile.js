// The profile that page.cpp embeds as JSON. Routines are identified by their index. `shares` and `timeline` alternate
// routine indices and cycle counts.
import { getElement } from "./dom.js";

/**
 * @typedef {{ busy: number, waits: number, idle: number, instructions: number }} Cost
 * @typedef {Cost & { caller: number, callee: number, jump: boolean, calls: number }} Call
 * @typedef {Cost & { frame: number, start: number, shares: number[], timeline: number[] }} Frame
 * @typedef {Cost & { expanded?: Cost, called?: number }} LineCost
 */
/**
 * @typedef {object} Routine
 * @property {string} name
 * @property {string[]} [written_by] the routines that generated it
 * @property {Cost} own
 * @property {Cost} inclusive
 * @property {number} calls
 * @property {boolean} handles_interrupts
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} rank the position in `rankedRoutines`; this script adds `rank` and `colour`
 * @property {string} colour
 */
/**
 * @typedef {{ location: string, file?: string, line?: number }} SourceLocation
 * @typedef {object} Raster the device writes of the last frame
 * @property {number} frame
 * @property {number} line_count
 * @property {number} cycles_per_line
 * @property {[start: number, cycles: number, lines: number]} area the part of the frame that the picture shows
 * @property {(SourceLocation & { target: string })[]} sites
 * @property {[line: number, cycle: number, siteIndex: number, text: string][]} writes
 * @property {(SourceLocation & { text: string })[]} notes
 */
/**
 * @typedef {object} Profile
 * @property {string} program
 * @property {string} machine
 * @property {string} waits_name
 * @property {boolean} [includes_firmware]
 * @property {number} cycles
 * @property {number} cycles_per_frame
 * @property {number} cycles_per_line
 * @property {[firstPixel: number, width: number, lines: number]} screen_area
 * @property {string} picture a PNG in hex
 * @property {number} interrupt_cycle the cycle of line 0 at which a frame starts
 * @property {Raster} raster
 * @property {{ first_frame: number, peaks: number[], notes: [hertz: number, volume: number][][] }} sound
 * @property {Cost} total
 * @property {Routine[]} routines
 * @property {Call[]} calls
 * @property {Frame[]} frames
 * @property {number} worst_frame
 * @property {(LineCost & { file: string, line: number })[]} lines
 * @property {(Cost & { routine: number, text: string })[]} disassembly
 * @property {Record<string, string[]>} sources
 */

/** @type {Profile} */
export const profile = JSON.parse(getElement("data").textContent);
export const { routines, frames, total } = profile;
/** @type {(number: number) => string} */
export const formatNumber = (number) => number.toLocaleString("en-US");
/** @type {(number?: number) => string} */
export const formatNonzero = (number) => (number ? formatNumber(number) : "");
/** @type {(part: number, totalCycles?: number) => string} */
export const formatPercent = (part, totalCycles = profile.cycles) =>
  `${(totalCycles ? (100 * part) / totalCycles : 0).toFixed(1)}%`;

/**
 * @param {number[]} values
 * @returns {Generator<[routine: number, cycles: number]>}
 */
export function* iteratePairs(values) {
  for (let i = 0; i < values.length; i += 2) yield [values[i], values[i + 1]];
}

export const palette = [
  "#ffab40",
  "#4fc3f7",
  "#f06292",
  "#9ccc65",
  "#b39ddb",
  "#ffe066",
  "#4db6ac",
  "#ff7961",
  "#7986cb",
  "#c8a98b",
];
export const otherColour = "#77738a";
export const idleColour = "#25242d";
export const enteredRoutines = routines.filter((routine) => routine.calls);
export const rankedRoutines = [...enteredRoutines].sort((a, b) => b.own.busy - a.own.busy);
rankedRoutines.forEach((routine, rank) => Object.assign(routine, { rank, colour: palette[rank] ?? otherColour }));

// The count is limited to the frame length, because the last instruction may end in the next frame.
/** @type {(frame: Frame) => number} */
export const getBusyCycles = (frame) => Math.min(frame.busy, profile.cycles_per_frame);
