//! The session with an editor: its start and end, and the texts that it has open.

use std::io::{self, BufRead};
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use contentkiln_support::text::clip;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{DidChangeTextDocumentParams, DidOpenTextDocumentParams, TextDocumentContentChangeEvent, Uri};
use serde_json::{Value, from_value, json};

use crate::checker::Change;
use crate::client::{Client, without_panic};
use crate::requests;
use crate::workspace::Workspace;

#[derive(PartialEq)]
enum Stage {
    Starting,
    Running,
    ShutDown,
}

pub(crate) struct Server<'a, 'c> {
    client: &'c Client<'c>,
    workspace: Workspace<'a>,
    changes: Sender<Change<'a>>,
    stage: Stage,
    /// What to ask of the editor once it is ready.
    registrations: Vec<Value>,
}

impl<'a, 'c> Server<'a, 'c> {
    pub(crate) fn new(client: &'c Client<'c>, workspace: Workspace<'a>, changes: Sender<Change<'a>>) -> Self {
        Self { client, workspace, changes, stage: Stage::Starting, registrations: Vec::new() }
    }

    pub(crate) fn run(mut self, input: &mut impl BufRead) -> io::Result<()> {
        loop {
            match Message::read(input) {
                Ok(None) => break,
                Ok(Some(Message::Notification(notification))) if notification.method == "exit" => break,
                Ok(Some(Message::Notification(notification))) => self.take(notification)?,
                Ok(Some(Message::Request(request))) => self.client.send(self.answer(request))?,
                Ok(Some(Message::Response(_))) => {}
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    self.client.log_error(&clip(&error.to_string()))?;
                }
                Err(error) => return Err(error),
            }
        }
        match self.stage {
            Stage::ShutDown => Ok(()),
            _ => Err(io::Error::other("the editor left without shutting the server down")),
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let result = match (method.as_str(), &self.stage) {
            ("initialize", Stage::Starting) => Ok(self.initialize(&params["capabilities"])),
            (_, Stage::Starting) => Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".to_owned())),
            (_, Stage::ShutDown) => Err((ErrorCode::InvalidRequest, "the server is shut down".to_owned())),
            ("shutdown", _) => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            _ => without_panic(|| requests::answer(&self.workspace, &method, params))
                .unwrap_or_else(|panic| Err((ErrorCode::InternalError, panic))),
        };
        match result {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn initialize(&mut self, editor: &Value) -> Value {
        self.stage = Stage::Running;
        let mut register = |capability: &Value, method: &str, options: Value| {
            let is_possible = capability["dynamicRegistration"] == true;
            if is_possible {
                self.registrations.push(json!({ "id": method, "method": method, "registerOptions": options }));
            }
            is_possible
        };
        // The kind 5 is a file that appears or goes, which any project may list.
        let watchers = json!([
            { "globPattern": "**/*", "kind": 5 },
            { "globPattern": "**/*.{dll,exe,schema,mgcb,contentproj,csproj,fx,fxh,hlsl,material,soundscript,particle}" },
        ]);
        let watching = &editor["workspace"]["didChangeWatchedFiles"];
        register(watching, "workspace/didChangeWatchedFiles", json!({ "watchers": watchers }));
        // Where it can be said, only vehicles are claimed, so that XML and JSON keep the formatters that they have.
        let pattern = format!("**/*.{{{}}}", contentkiln_rig::EXTENSIONS.join(","));
        let vehicles = json!({ "documentSelector": [{ "language": "rigsofrods" }, { "pattern": pattern }] });
        let formats_vehicles = register(&editor["textDocument"]["formatting"], "textDocument/formatting", vehicles);
        json!({
            "serverInfo": { "name": "kiln", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                // Whole texts: every check reads all of one anyway.
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "completionProvider": { "triggerCharacters": ["<", "\"", "/", ":", "="] },
                "signatureHelpProvider": { "triggerCharacters": [","] },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "renameProvider": true,
                "codeActionProvider": { "codeActionKinds": ["quickfix", "source.fixAll"] },
                "documentFormattingProvider": !formats_vehicles,
            },
        })
    }

    fn take(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        if self.stage != Stage::Running {
            return Ok(());
        }
        if method == "initialized" && !self.registrations.is_empty() {
            let params = json!({ "registrations": std::mem::take(&mut self.registrations) });
            return self.client.send(Request::new(1.into(), "client/registerCapability".into(), params));
        }
        self.follow(&method, params).or_else(|error| self.client.log_error(&format!("{method}: {error}")))
    }

    fn follow(&mut self, method: &str, mut params: Value) -> serde_json::Result<()> {
        match method {
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                let file = self.workspace.set(opened.uri, opened.version, opened.text);
                self.announce(file, false);
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, mut content_changes } = from_value(params)?;
                if let Some(TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole)) =
                    content_changes.pop()
                {
                    let uri = text_document.text_document_identifier.uri;
                    let file = self.workspace.set(uri, text_document.version, whole.text);
                    self.announce(file, false);
                }
            }
            "textDocument/didClose" => {
                let uri = params.pointer_mut("/textDocument/uri").map(Value::take).unwrap_or_default();
                let file = self.workspace.close(&from_value::<Uri>(uri)?);
                self.announce(file, false);
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.announce(None, true),
            _ => {}
        }
        Ok(())
    }

    fn announce(&self, file: Option<PathBuf>, is_on_disk: bool) {
        // The checker ends early only when the editor is gone, which the next read or write finds too.
        _ = self.changes.send(Change { workspace: self.workspace.clone(), file, is_on_disk });
    }
}
