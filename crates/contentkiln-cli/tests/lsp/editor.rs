//! A small editor. In the texts that it is given, `‸` marks the cursor.

use std::io::BufReader;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::common::Scratch;

pub(crate) struct Editor<'a> {
    scratch: &'a Scratch,
    server: Child,
    pub(crate) input: ChildStdin,
    output: BufReader<ChildStdout>,
    open: Vec<String>,
    count: i32,
    /// The file that was last typed in, its text, and the cursor.
    uri: String,
    text: String,
    position: Value,
}

impl<'a> Editor<'a> {
    pub(crate) fn new(scratch: &'a Scratch) -> Self {
        Self::with(scratch, &["lsp"], json!({}))
    }

    pub(crate) fn with(scratch: &'a Scratch, arguments: &[&str], capabilities: Value) -> Self {
        let mut server = scratch.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (open, uri, text, position) = Default::default();
        let mut editor = Self { scratch, server, input, output, open, count: 0, uri, text, position };
        editor.request("initialize", json!({ "capabilities": capabilities })).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    /// As VS Code spells it, with a drive's letter in lower case and its colon escaped.
    pub(crate) fn uri_of(&self, name: &str) -> String {
        let path = self.scratch.path(name).to_str().unwrap().replace('\\', "/").replace(' ', "%20");
        match path.split_once(':') {
            Some((drive, rest)) => format!("file:///{}%3A{rest}", drive.to_lowercase()),
            None => format!("file://{path}"),
        }
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    pub(crate) fn receive(&mut self) -> Message {
        let message = Message::read(&mut self.output).unwrap().expect("the server has gone");
        assert!(
            !matches!(&message, Message::Notification(it) if it.params.to_string().contains("panicked")),
            "{message:?}"
        );
        message
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.count += 1;
        Message::from(Request::new(self.count.into(), method.into(), params)).write(&mut self.input).unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    /// Replaces a file's text without saving it, and gives its problems.
    pub(crate) fn set(&mut self, name: &str, text: &str) -> Vec<String> {
        self.count += 1;
        (self.uri, self.text) = (self.uri_of(name), text.replace('‸', ""));
        let before = text.split('‸').next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.position = json!({ "line": before.matches('\n').count(), "character": character });
        let (uri, version, text) = (&self.uri, self.count, &self.text);
        if self.open.contains(uri) {
            let params =
                json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] });
            self.notify("textDocument/didChange", params);
        } else {
            self.open.push(uri.clone());
            let document = json!({ "uri": uri, "languageId": "any", "version": version, "text": text });
            self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        }
        self.problems_when(name, |published| published["version"] == version)
    }

    /// Waits until a file has this many problems.
    pub(crate) fn problems(&mut self, name: &str, count: usize) -> Vec<String> {
        self.problems_when(name, |published| published["diagnostics"].as_array().unwrap().len() == count)
    }

    /// Each is like `0:4-0:7 error message`.
    fn problems_when(&mut self, name: &str, is_awaited: impl Fn(&Value) -> bool) -> Vec<String> {
        loop {
            if let Message::Notification(Notification { params, .. }) = self.receive()
                && params["uri"] == self.uri_of(name)
                && is_awaited(&params)
            {
                let show = |it: &Value| {
                    let severity = if it["severity"] == 1 { "error" } else { "warning" };
                    format!("{} {severity} {}", range(&it["range"]), it["message"].as_str().unwrap())
                };
                return params["diagnostics"].as_array().unwrap().iter().map(show).collect();
            }
        }
    }

    /// Asks about the cursor. `more` has further parameters.
    pub(crate) fn ask(&mut self, method: &str, mut more: Value) -> Result<Value, String> {
        (more["textDocument"], more["position"]) = (json!({ "uri": self.uri }), self.position.clone());
        more["range"] = json!({ "start": self.position, "end": self.position });
        self.request(&format!("textDocument/{method}"), more)
    }

    fn ask_at(&mut self, method: &str, name: &str, text: &str) -> Value {
        self.set(name, text);
        self.ask(method, json!({})).unwrap()
    }

    pub(crate) fn labels(&mut self, name: &str, text: &str) -> Vec<String> {
        let items = self.ask_at("completion", name, text);
        items.as_array().into_iter().flatten().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }

    /// The text after choosing a completion.
    #[track_caller]
    pub(crate) fn complete(&mut self, name: &str, text: &str, label: &str) -> String {
        let items = self.ask_at("completion", name, text);
        let item = items.as_array().into_iter().flatten().find(|item| item["label"] == label);
        self.edited(&json!([item.unwrap_or_else(|| panic!("`{label}` is not in {items}"))["textEdit"]]))
    }

    pub(crate) fn hover(&mut self, name: &str, text: &str) -> String {
        self.ask_at("hover", name, text)["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    /// Like `a.xml 0:4-0:7`.
    pub(crate) fn definition(&mut self, name: &str, text: &str) -> String {
        let found = self.ask_at("definition", name, text);
        format!("{} {}", found["uri"].as_str().unwrap().rsplit('/').next().unwrap(), range(&found["range"]))
    }

    /// The last text after these edits, which are in order.
    pub(crate) fn edited(&self, edits: &Value) -> String {
        let mut units: Vec<_> = self.text.encode_utf16().collect();
        let offset = |position: &Value| {
            let lines = self.text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
            lines.map(|line| line.encode_utf16().count()).sum::<usize>()
                + position["character"].as_u64().unwrap() as usize
        };
        for edit in edits.get("changes").map_or(edits, |changes| &changes[&self.uri]).as_array().unwrap().iter().rev() {
            let span = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            units.splice(span, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }

    /// Says `exit`, and gives the server's status.
    pub(crate) fn exit(mut self) -> i32 {
        self.notify("exit", Value::Null);
        while Message::read(&mut self.output).unwrap().is_some() {}
        self.server.wait().unwrap().code().unwrap()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        _ = (self.server.kill(), self.server.wait());
    }
}

pub(crate) fn range(range: &Value) -> String {
    let (start, end) = (&range["start"], &range["end"]);
    format!("{}:{}-{}:{}", start["line"], start["character"], end["line"], end["character"])
}

/// Checks that there is a problem for each entry of `wanted`, in order, with each of its parts between `…`.
#[track_caller]
pub(crate) fn expect(found: Vec<String>, wanted: &[&str]) {
    let fits = |(found, wanted): (&String, &&str)| wanted.split('…').all(|part| found.contains(part));
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(fits), "{found:#?}");
}
