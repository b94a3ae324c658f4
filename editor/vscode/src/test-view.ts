import * as vscode from "vscode";
import { getWickCommand } from "./executable.ts";
import type { LanguageServer } from "./language-server.ts";
import { type Failure, runTestProcess, type TestResult } from "./test-process.ts";

const testFilePattern = "**/*.wick.toml";

function listChildren(collection: vscode.TestItemCollection): vscode.TestItem[] {
  return [...collection].map(([, item]) => item);
}

function makeLineRange(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, 0);
}

function makeTestMessage({ message, file, line, notes = [] }: Failure): vscode.TestMessage {
  const describeNote = (note: Failure) =>
    note.file === undefined
      ? note.message
      : `${vscode.workspace.asRelativePath(note.file)}${note.line === undefined ? "" : `:${note.line}`}: ${note.message}`;
  const testMessage = new vscode.TestMessage([message, ...notes.map(describeNote)].join("\n"));
  if (file !== undefined) testMessage.location = new vscode.Location(vscode.Uri.file(file), makeLineRange((line ?? 1) - 1));
  // The editor shows each frame's source, so these lead from the failure to the lines that caused it.
  const frames = notes.flatMap((note) =>
    note.file === undefined || note.line === undefined
      ? []
      : [new vscode.TestMessageStackFrame(note.message, vscode.Uri.file(note.file), new vscode.Position(note.line - 1, 0))],
  );
  if (frames.length !== 0) testMessage.stackTrace = frames;
  return testMessage;
}

/** Lists the test files and their tests in the test view, and runs or debugs them. */
export class TestView {
  readonly #controller = vscode.tests.createTestController("wick", "wick");
  readonly #server: LanguageServer;
  readonly #debugTag = new vscode.TestTag("debuggable");

  constructor(server: LanguageServer, subscriptions: vscode.Disposable[]) {
    this.#server = server;
    const controller = this.#controller;
    controller.refreshHandler = () => this.#findTestFiles();
    const { Run, Debug } = vscode.TestRunProfileKind;
    controller.createRunProfile("Run", Run, (request, token) => this.#runTests(request, token), true);
    controller.createRunProfile("Debug this test", Debug, (request) => this.#debugTest(request), true, this.#debugTag);
    const watcher = vscode.workspace.createFileSystemWatcher(testFilePattern);
    subscriptions.push(
      controller,
      watcher,
      watcher.onDidCreate((uri) => this.#loadTestFile(uri)),
      watcher.onDidChange((uri) => this.#loadTestFile(uri)),
      watcher.onDidDelete((uri) => controller.items.delete(uri.toString())),
      server.onDidRestart(() => this.#findTestFiles()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.#findTestFiles()),
    );
    void this.#findTestFiles();
  }

  async #findTestFiles(): Promise<void> {
    const uris = await vscode.workspace.findFiles(testFilePattern);
    const ids = new Set(uris.map((uri) => uri.toString()));
    for (const { id } of listChildren(this.#controller.items)) if (!ids.has(id)) this.#controller.items.delete(id);
    await Promise.all(uris.map((uri) => this.#loadTestFile(uri)));
  }

  async #loadTestFile(uri: vscode.Uri): Promise<void> {
    const label = vscode.workspace.asRelativePath(uri);
    if (/(^|[/\\])\./.test(label)) return; // `wick test` skips hidden files and directories too
    const { tests, error } = await this.#server.listTests(uri);
    const file = this.#controller.items.get(uri.toString()) ?? this.#controller.createTestItem(uri.toString(), label, uri);
    file.error = error && `line ${error.line + 1}: ${error.message}`;
    file.children.replace(
      tests.map(({ name, line }) => {
        const test = this.#controller.createTestItem(name, name, uri);
        test.range = makeLineRange(line);
        test.sortText = String(line).padStart(9, "0");
        test.tags = [this.#debugTag];
        return test;
      }),
    );
    this.#controller.items.add(file);
  }

  /** Returns the tests that `request` selects in each file. A file with an error has no tests, and stands for them. */
  async #selectTests({ include, exclude = [] }: vscode.TestRunRequest): Promise<Map<vscode.TestItem, vscode.TestItem[]>> {
    const hasItem = (items: readonly vscode.TestItem[], item: vscode.TestItem) =>
      items.some((other) => other.id === item.id && other.uri?.toString() === item.uri?.toString());
    const selection = new Map<vscode.TestItem, vscode.TestItem[]>();
    for (const file of listChildren(this.#controller.items)) {
      const isWhole = include === undefined || hasItem(include, file);
      if (hasItem(exclude, file) || (!isWhole && !include.some(({ parent }) => parent?.id === file.id))) continue;
      await this.#loadTestFile(file.uri!); // the editor has just saved it, and the watcher is slower
      const tests = listChildren(file.children).filter((test) => (isWhole || hasItem(include, test)) && !hasItem(exclude, test));
      if (file.children.size === 0 || tests.length !== 0) selection.set(file, file.children.size === 0 ? [file] : tests);
    }
    return selection;
  }

  async #runTests(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const selection = await this.#selectTests(request);
    if (selection.size === 0) return;
    const run = this.#controller.createTestRun(request);
    const pending = new Set([...selection.values()].flat());
    pending.forEach((test) => run.started(test));
    const abortController = new AbortController();
    for (const source of [token, run.token]) source.onCancellationRequested(() => abortController.abort());
    let problem = "wick reported no result for this test";
    try {
      const results = await runTestProcess(
        getWickCommand(),
        [...selection].map(([file, tests]) => ({
          file: file.uri!.fsPath,
          names: tests.length < file.children.size ? tests.map(({ id }) => id) : undefined,
        })),
        (text) => run.appendOutput(text.replaceAll(/\r?\n/g, "\r\n")),
        abortController.signal,
      );
      for (const result of results) this.#reportResult(run, result, selection, pending);
    } catch (error) {
      problem = error instanceof Error ? error.message : String(error);
    }
    for (const test of pending) {
      if (abortController.signal.aborted) run.skipped(test);
      else run.errored(test, new vscode.TestMessage(problem));
    }
    run.end();
  }

  #reportResult(
    run: vscode.TestRun,
    result: TestResult,
    selection: Map<vscode.TestItem, vscode.TestItem[]>,
    pending: Set<vscode.TestItem>,
  ): void {
    const file = this.#controller.items.get(vscode.Uri.file(result.file).toString());
    const test = file?.children.get(result.name);
    const messages = result.failures.map(makeTestMessage);
    if (test !== undefined) {
      // The watcher may have replaced the item, and a filter also selects the tests whose names continue it.
      const selected = selection.get(file!)?.find(({ id }) => id === test.id);
      if (selected === undefined || !pending.delete(selected)) return;
      if (result.passed) run.passed(selected);
      else run.failed(selected, messages);
    } else if (!result.passed) {
      // The failure of a whole file, or of a budget comment that no test reached.
      const owner = file ?? [...selection.keys()][0]!;
      pending.delete(owner);
      run.failed(owner, messages);
    }
  }

  async #debugTest(request: vscode.TestRunRequest): Promise<void> {
    const tests = [...(await this.#selectTests(request)).values()].flat().filter(({ parent }) => parent !== undefined);
    const choices = tests.map((test) => ({ label: test.label, description: test.parent?.label, test }));
    const choice = choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices, { title: "Debug which test?" });
    if (choice === undefined) return;
    const { uri, id } = choice.test;
    await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(uri!), {
      type: "wick",
      request: "launch",
      name: id,
      testFile: uri!.fsPath,
      testName: id,
    });
  }
}
