import type * as vscode from "vscode";
import { registerDebugger } from "./debugger.ts";
import { LanguageServer } from "./language-server.ts";
import { ScreenPanel } from "./screen-panel.ts";
import { TestView } from "./test-view.ts";

let server: LanguageServer | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new LanguageServer(context.subscriptions);
  registerDebugger(new ScreenPanel(context), context.subscriptions);
  new TestView(server, context.subscriptions);
}

export async function deactivate(): Promise<void> {
  await server?.stopClient();
}
