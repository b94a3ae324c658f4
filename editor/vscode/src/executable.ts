import path from "node:path";
import * as vscode from "vscode";

/** Returns the command that starts wick, from the setting `wick.path`. */
export function getWickCommand(): string {
  const command = vscode.workspace.getConfiguration("wick").get<string>("path") || "wick";
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  return root !== undefined && path.basename(command) !== command ? path.resolve(root, command) : command;
}
