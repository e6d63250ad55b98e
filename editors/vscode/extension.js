// Starts `kiln lsp`, and starts it again when its settings change.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** The server tells which of these are its own. */
const documentSelector = [
  { scheme: "file", pattern: "**/*.{xml,json,jsonc,ron,spritefont,lvl,mgcb,fx,fxh,hlsl,hlsli}" },
  { scheme: "file", language: "rigsofrods" },
];

/** @type {LanguageClient | undefined} */
let client;

async function start() {
  const settings = vscode.workspace.getConfiguration("contentkiln");
  const command = settings.get("path", "kiln");
  const args = ["lsp", ...settings.get("arguments", /** @type {string[]} */ ([]))];
  client = new LanguageClient("contentkiln", "ContentKiln", { command, args }, { documentSelector });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot start ${command}. Put kiln on the PATH, or set contentkiln.path.`);
  }
}

async function stop() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  let starting = start();
  const listener = vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("contentkiln")) {
      starting = starting.then(stop).then(start);
    }
  });
  context.subscriptions.push(listener);
  await starting;
}

module.exports = { activate, deactivate: stop };
