import * as vscode from "vscode";
import { getWickCommand } from "./executable.ts";
import { sourceLanguages } from "./language-server.ts";
import type { ScreenPanel } from "./screen-panel.ts";

/** Fills in the defaults of a launch configuration. Without a launch.json, it debugs the current source. */
function completeConfiguration(
  folder: vscode.WorkspaceFolder | undefined,
  configuration: vscode.DebugConfiguration,
): vscode.DebugConfiguration | undefined {
  const defaults = { cwd: folder?.uri.fsPath };
  if (configuration.request) return { ...defaults, ...configuration };
  const document = vscode.window.activeTextEditor?.document;
  if (document?.uri.scheme !== "file" || !sourceLanguages.includes(document.languageId)) {
    void vscode.window.showErrorMessage("Open a saved Z80 or 68000 source to debug, or add a launch configuration.");
    return undefined;
  }
  return {
    ...defaults,
    ...configuration,
    type: "wick",
    request: "launch",
    name: vscode.workspace.asRelativePath(document.uri),
    program: document.uri.fsPath,
    stopOnEntry: configuration.noDebug !== true,
  };
}

export function registerDebugger(screen: ScreenPanel, subscriptions: vscode.Disposable[]): void {
  subscriptions.push(
    vscode.debug.registerDebugConfigurationProvider("wick", { resolveDebugConfiguration: completeConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("wick", {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(getWickCommand(), ["dap"]),
    }),
    vscode.debug.registerDebugAdapterTrackerFactory("wick", {
      createDebugAdapterTracker: (session) => screen.trackSession(session),
    }),
  );
}
