import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { getWickCommand } from "./executable.ts";

export const sourceLanguages = ["wick-z80", "wick-m68k"];

/** The result of `wick/listTests`. Lines count from 0. */
export interface TestList {
  tests: { name: string; line: number }[];
  error?: { message: string; line: number };
}

/** Runs `wick lsp`, and restarts it when a setting changes. */
export class LanguageServer {
  readonly #restartEmitter = new vscode.EventEmitter<void>();
  readonly onDidRestart = this.#restartEmitter.event;
  readonly #output = vscode.window.createOutputChannel("wick", { log: true });
  #client = this.#startClient();

  constructor(subscriptions: vscode.Disposable[]) {
    subscriptions.push(
      this.#restartEmitter,
      this.#output,
      vscode.commands.registerCommand("wick.restartLanguageServer", () => this.#restartClient()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration("wick")) this.#restartClient();
      }),
    );
  }

  async listTests(file: vscode.Uri): Promise<TestList> {
    const client = await this.#client;
    if (client === undefined) return { tests: [], error: { message: describeMissingExecutable(), line: 0 } };
    return client.sendRequest<TestList>("wick/listTests", { textDocument: { uri: file.toString() } });
  }

  async stopClient(): Promise<void> {
    await (await this.#client)?.dispose();
  }

  #restartClient(): void {
    const startClient = () => this.#startClient();
    this.#client = this.stopClient().then(startClient, startClient);
    this.#restartEmitter.fire();
  }

  async #startClient(): Promise<LanguageClient | undefined> {
    const command = getWickCommand();
    const options = vscode.workspace.getConfiguration("wick").get<string[]>("assemblerOptions", []);
    const client = new LanguageClient(
      "wick",
      { command, args: ["lsp", ...options] },
      { documentSelector: sourceLanguages.map((language) => ({ scheme: "file", language })), outputChannel: this.#output },
    );
    try {
      // The client's own messages for a missing executable do not say what to change.
      await promisify(execFile)(command, ["--version"]);
      await client.start();
      return client;
    } catch (error) {
      this.#output.error(String(error));
      void vscode.window.showErrorMessage(describeMissingExecutable(), "Open Settings").then((choice) => {
        if (choice !== undefined) void vscode.commands.executeCommand("workbench.action.openSettings", "wick.path");
      });
      return undefined;
    }
  }
}

function describeMissingExecutable(): string {
  return `Cannot start '${getWickCommand()}'. Install wick, or set wick.path to its executable.`;
}
