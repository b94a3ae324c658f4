// Runs `wick test` and reads its JSON report. It does not depend on the editor's API.
import { spawn } from "node:child_process";
import { once } from "node:events";

export interface Failure {
  message: string;
  file?: string;
  /** Counted from 1. */
  line?: number;
  notes?: Failure[];
}

export interface TestResult {
  file: string;
  name: string;
  passed: boolean;
  failures: Failure[];
}

/** The tests to run in one file: all of them, unless `names` is given. */
export interface TestSelection {
  file: string;
  names?: string[];
}

export function makeTestArguments(selections: TestSelection[]): string[] {
  // A filter is matched against "FILE: NAME". Only a run without filters checks that every budget comment is reached.
  const filters = selections.some(({ names }) => names !== undefined)
    ? selections.flatMap(({ file, names = [""] }) => names.map((name) => `--filter=${file}: ${name}`))
    : [];
  return ["test", ...selections.map(({ file }) => file), ...filters, "--json"];
}

/** Runs the tests, and passes the text report to `onOutput` as it arrives. Throws if wick writes no JSON report. */
export async function runTestProcess(
  command: string,
  selections: TestSelection[],
  onOutput: (text: string) => void,
  signal?: AbortSignal,
): Promise<TestResult[]> {
  const child = spawn(command, makeTestArguments(selections), { signal, stdio: ["ignore", "pipe", "pipe"] });
  let json = "";
  let text = "";
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => (json += chunk));
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
    text += chunk;
    onOutput(chunk);
  });
  const [status, signalName] = (await once(child, "close")) as [number | null, string | null];
  if (status !== 0 && (status !== 1 || json === ""))
    throw new Error(`wick test ended with ${signalName ?? `the exit status ${status}`}:\n${text.slice(-2000)}`);
  return (JSON.parse(json) as { tests: TestResult[] }).tests;
}
