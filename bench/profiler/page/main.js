// Renders each panel. Page.cmake joins the modules into one script, so top-level names must be unique across them.
import { drawGraph } from "./call_graph.js";
import { showDeviceWrites } from "./device_writes.js";
import { showFrames } from "./frames.js";
import { showRoutines } from "./routines.js";
import { showSound } from "./sound.js";
import { showSourcePanel } from "./source.js";
import { showSummary } from "./summary.js";

showSummary();
showDeviceWrites();
showFrames();
showSound();
showRoutines();
drawGraph();
showSourcePanel();
