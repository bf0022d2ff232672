// Starts `sheave lsp`, and starts it again when its settings change.
import { commands, type ExtensionContext, type FileSystemWatcher, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function start(files: FileSystemWatcher): Promise<void> {
  const settings = workspace.getConfiguration("sheave");
  const command = settings.get("path", "sheave");
  const args = ["lsp", ...settings.get<string[]>("libraries", []).map((folder) => `--library=${folder}`)];
  if (settings.get("allowExternalCode", false) && workspace.isTrusted) args.push("--allow-external-code");
  const options = { documentSelector: [{ language: "modelica" }], synchronize: { fileEvents: files } };
  client = new LanguageClient("sheave", "Sheave", { command, args }, options);
  try {
    await client.start();
  } catch {
    // With a button, the message stays until it has been seen.
    const advice = `'${command}' did not start. Set sheave.path to the program's full path, and check sheave.libraries.`;
    void window
      .showErrorMessage(advice, "Open settings")
      .then((chosen) => chosen && commands.executeCommand("workbench.action.openSettings", "@ext:sheave.sheave"));
  }
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
}

export function activate(context: ExtensionContext): void {
  const files = workspace.createFileSystemWatcher("**/*.mo");
  let latest = start(files);
  const restart = (): void => {
    latest = latest.then(deactivate).then(() => start(files));
  };
  context.subscriptions.push(
    files,
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("sheave") && restart()),
  );
}
