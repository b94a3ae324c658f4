import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { Screen, ScreenSource } from "./screen-page.ts";

const pollIntervalMs = 200;
const resumingCommands = ["configurationDone", "continue", "reverseContinue", "next", "stepIn", "stepOut", "restart"];
const writingCommands = ["setVariable", "setExpression", "writeMemory"];

interface ProtocolMessage {
  command?: string;
  event?: string;
  success?: boolean;
}

/** Shows the screen of the machine that is being debugged: at each stop, and several times a second while it runs. */
export class ScreenPanel {
  readonly #context: vscode.ExtensionContext;
  #panel: vscode.WebviewPanel | undefined;
  #session: vscode.DebugSession | undefined;
  #source: ScreenSource = "memory";
  #isRunning = false;
  #isStale = false;
  #isUpdating = false;

  constructor(context: vscode.ExtensionContext) {
    this.#context = context;
    context.subscriptions.push(vscode.commands.registerCommand("wick.showScreen", () => this.#showPanel()));
  }

  /** Returns the observer of the messages of `session`. The panel follows the session that last ran or stopped. */
  trackSession(session: vscode.DebugSession): vscode.DebugAdapterTracker {
    const setRunning = (isRunning: boolean) => {
      this.#session = session;
      this.#isRunning = isRunning;
      void this.#updateScreen();
    };
    return {
      onWillReceiveMessage: ({ command = "" }: ProtocolMessage) => {
        if (resumingCommands.includes(command)) setRunning(true);
      },
      onDidSendMessage: ({ command = "", event, success }: ProtocolMessage) => {
        if (command === "launch" && success === true) this.#showPanel();
        if (event === "stopped" || event === "exited") setRunning(false);
        if (writingCommands.includes(command)) void this.#updateScreen();
      },
      onWillStopSession: () => {
        if (this.#session === session) this.#session = undefined;
      },
    };
  }

  #showPanel(): void {
    if (this.#panel !== undefined) return this.#panel.reveal(undefined, true);
    const panel = vscode.window.createWebviewPanel(
      "wick.screen",
      "Screen",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [this.#context.extensionUri] },
    );
    this.#panel = panel;
    panel.onDidDispose(() => (this.#panel = undefined));
    panel.onDidChangeViewState(() => this.#updateScreen());
    // The page sends its selection when it has loaded, too.
    panel.webview.onDidReceiveMessage((source: ScreenSource) => {
      this.#source = source;
      void this.#updateScreen();
    });
    panel.webview.html = this.#formatPage(panel.webview);
  }

  #formatPage(webview: vscode.Webview): string {
    const getUrl = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(this.#context.extensionUri, name)).toString();
    const policy = `default-src 'none'; img-src data:; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
    return `<!DOCTYPE html>
      <html lang="en">
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <link rel="stylesheet" href="${getUrl("media/screen.css")}">
      <header>
        <select aria-label="Picture">
          <option value="memory">Screen memory now</option>
          <option value="video">Last complete frame</option>
        </select>
        <output>No program is being debugged</output>
      </header>
      <img alt="The machine's screen" hidden>
      <script src="${getUrl("dist/screen-page.js")}"></script>`;
  }

  /** Requests the screen until it is up to date. At most one request is in progress. */
  async #updateScreen(): Promise<void> {
    this.#isStale = true;
    if (this.#isUpdating) return;
    this.#isUpdating = true;
    while (this.#isStale && this.#session !== undefined && this.#panel?.visible === true) {
      this.#isStale = false;
      try {
        const screen = (await this.#session.customRequest("wick/screen", { source: this.#source })) as Screen;
        await this.#panel.webview.postMessage(screen);
      } catch (error) {
        void this.#panel?.webview.postMessage(error instanceof Error ? error.message : String(error));
      }
      if (!this.#isRunning) continue;
      this.#isStale = true;
      await sleep(pollIntervalMs);
    }
    this.#isUpdating = false;
  }
}
