//! The session, positions, and text that is not finished.

use std::io::Write;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::common::Scratch;
use crate::editor::{Editor, expect};
use crate::{CART, game};

#[test]
fn the_status_says_whether_the_server_was_shut_down() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(&scratch);
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.exit(), 0);
    assert_eq!(Editor::new(&scratch).exit(), 1);
}

#[test]
fn a_wrong_message_costs_only_itself() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(&scratch);
    editor.input.write_all(b"Content-Length: 3\r\n\r\n{\"a").unwrap();
    editor.notify("textDocument/didOpen", json!([1]));
    assert!(editor.request("textDocument/hover", json!(7)).is_err());
    assert!(editor.request("textDocument/moniker", json!({})).unwrap_err().contains("not supported"));
    expect(editor.set("a.truck", CART), &[]);
    let far = json!({ "textDocument": { "uri": editor.uri_of("a.truck") }, "position": { "line": u32::MAX, "character": 9 } });
    assert_eq!(editor.request("textDocument/hover", far), Ok(Value::Null));
}

#[test]
fn an_editor_that_can_is_asked_to_watch_files_and_to_format_only_vehicles() {
    let (scratch, can) = (Scratch::new(), json!({ "dynamicRegistration": true }));
    let capabilities = json!({ "workspace": { "didChangeWatchedFiles": can }, "textDocument": { "formatting": can } });
    let Message::Request(request) = Editor::with(&scratch, &["lsp"], capabilities).receive() else { panic!() };
    let registrations = &request.params["registrations"];
    assert_eq!(registrations[0]["method"], "workspace/didChangeWatchedFiles");
    assert!(registrations[1]["registerOptions"]["documentSelector"].to_string().contains("truck"));
}

#[test]
fn positions_count_utf16_units_whatever_the_mark_and_the_line_ends() {
    let scratch = game("");
    let mut editor = Editor::new(&scratch);
    let start = "<?xml version='1.0' encoding='iso-8859-1'?><XnaContent><Asset Type='GameLib.Flee'>";
    for (mark, end, line) in
        [("", "\n", 1), ("", "\r\n", 1), ("", "\r", 1), ("\u{FEFF}", "\r\n", 1), ("\u{FEFF}", "", 0)]
    {
        let problems = editor.set("a.xml", &format!("{mark}{start}{end}<!--é😀--><szie/></Asset></XnaContent>"));
        let column = 10 + if line == 0 { 1 + start.len() } else { 0 };
        expect(problems, &[&format!("{line}:{column}-{line}:{} error", column + 5)]);
    }
    let text = format!("\u{FEFF}{start}<!--😀😀--><s‸/>");
    assert_eq!(editor.complete("a.xml", &text, "size"), text.replace("s‸", "size"));
}

/// Each text is cut at every place but the middle of a plain word, and also asked about there.
#[test]
fn no_half_typed_file_fails_the_server() {
    let scratch = game("/build:a.xml\n/build:a.fx\n");
    let mut editor = Editor::new(&scratch);
    for (name, text) in [
        (
            "a.xml",
            "<XnaContent><Asset Type='GameLib.Dog' é>\r\n<!--😀--><![CDATA[é]]><flees a = \"é\"><FleeItem/></flees></é>",
        ),
        ("a.json", "{\"$kiln\":\"GameLib.Enums\",/*é*/\"Order\":[\"é\\\"😀\",{\"$ref\":1}]]}}:// é\r\n\"\\"),
        ("a.ron", "#![type=\"GameLib.Dog\"]#![é](flees:[Some(Flee(1,'é')),r#\"é\"#],):(#"),
        ("a.lvl", "<Level é><Textures><TextureResource filename='é/😀' name=é/></"),
        ("b.mgcb", "\u{FEFF}/build: \"é/😀;é\"\r\n/processorParam: é = é\n/build:a.png\n--platform= é\n$if é"),
        ("a.fx", "\u{FEFF} # include <é/😀>\r\ntechnique é { pass {"),
        ("a.truck", "é\nnodes2\né,0,0,0,😀\r\naxles\nw1(é é)\nforset é-1,\nhooks\né,timer é\nanimators\né, é ,1,é|é"),
        ("a.addonpart", "props\n1,2,3,0,0,0,0,0,0,\"é\"\n\"forset é\"\naddonpart_name \"é"),
    ] {
        let is_vehicle = ["a.truck", "a.addonpart"].contains(&name);
        let is_in_word = |at: usize| at > 0 && text.as_bytes()[at - 1..=at].iter().all(u8::is_ascii_alphabetic);
        for (at, _) in text.char_indices().filter(|&(at, _)| !is_in_word(at)) {
            for rest in ["", &text[at..]] {
                editor.set(name, &format!("{}‸{rest}", &text[..at]));
                let of_vehicles = ["signatureHelp", "codeAction", "formatting", "references"];
                for method in ["completion"].into_iter().chain(of_vehicles.into_iter().filter(|_| is_vehicle)) {
                    let context = json!({ "context": { "diagnostics": [], "includeDeclaration": true } });
                    editor.ask(method, context).unwrap_or_else(|error| panic!("{method} at {at} of {name}: {error}"));
                }
            }
        }
    }
}

#[test]
fn deep_nesting_is_an_error_and_no_crash() {
    let scratch = game("");
    let mut editor = Editor::new(&scratch);
    let xml = format!("<XnaContent><Asset Type='GameLib.Room'>{}<‸", "<Exit><Beyond>".repeat(5000));
    let json = format!("{{\"$kiln\": \"GameLib.Room\", {}‸", "\"Exit\": {\"Beyond\": {".repeat(5000));
    for (name, text) in [("a.xml", xml), ("a.json", json)] {
        assert!(!editor.set(name, &text).is_empty());
        assert_eq!(editor.labels(name, &text), ["Name", "Exit"]);
    }
}
