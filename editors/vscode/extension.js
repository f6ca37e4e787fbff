const { LanguageClient } = require("vscode-languageclient/node");

const client = new LanguageClient("boxwood", "Boxwood", { command: "boxwood", args: ["lsp"] }, { documentSelector: ["cforall"] });

exports.activate = () => client.start();
exports.deactivate = () => client.stop();
