// Runs the wick that the variable WICK names, or else build/wick.
import assert from "node:assert/strict";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { runTestProcess, type TestSelection } from "../src/test-process.ts";

const wick = process.env.WICK ?? path.join(import.meta.dirname, "../../../build/wick");
const directory = mkdtempDisposableSync(path.join(tmpdir(), "wick test "));
after(() => directory.remove());

const [source, first, second] = ["a.asm", "a.wick.toml", "b.wick.toml"].map((name) => path.join(directory.path, name)) as [string, string, string];
const formatTest = (name: string, value: number) => `[[test]]\nname = '${name}'\ncall = 'load'\nexpect = { a = ${value} }\n`;
writeFileSync(source, " org $8000\nload: ld a,1\n ret\n");
writeFileSync(first, `program = 'a.asm'\n${formatTest("--right", 1)}${formatTest("wrong, é", 2)}`);
writeFileSync(second, `program = 'a.asm'\n${formatTest("other", 1)}`);

async function listVerdicts(selections: TestSelection[]): Promise<string[]> {
  return (await runTestProcess(wick, selections, () => {})).map(({ name, passed }) => `${name} ${passed}`);
}

void test("a run has the selected tests of each file", async () => {
  assert.deepEqual(await listVerdicts([{ file: first }]), ["--right true", "wrong, é false"]);
  assert.deepEqual(await listVerdicts([{ file: first, names: ["--right"] }, { file: second }]), ["--right true", "other true"]);
});

void test("a failure has the absolute path and the line of its key", async () => {
  let output = "";
  const [result] = await runTestProcess(wick, [{ file: first, names: ["wrong, é"] }], (text) => (output += text));
  assert.deepEqual([result?.file, result?.failures[0]?.file, result?.failures[0]?.line], [first, first, 9]);
  assert.match(output, /1 failed/);
});

void test("a run without a report is an error", async () => {
  await assert.rejects(listVerdicts([{ file: `${first}.missing` }]), /exit status 2/);
  await assert.rejects(runTestProcess(`${wick}.missing`, [{ file: first }], () => {}), /ENOENT/);
});
