//! Rigs of Rods vehicles.

use serde_json::{Value, json};

use crate::CART;
use crate::common::Scratch;
use crate::editor::{Editor, expect, range};

fn cart(rest: &str) -> String {
    format!("{CART}{rest}")
}

#[test]
fn mistakes_are_found_with_the_mods_own_files() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(scratch.write("body.mesh", ""));
    expect(editor.set("a.truck", CART), &[]);
    expect(editor.set("a.truck", &cart("1, 7\n")), &["11:3-11:4 error"]);
    let prop = |mesh: &str| cart(&format!("props\n0, 1, 2, 0, 0, 0, 0, 0, 0, {mesh}\n"));
    expect(editor.set("a.truck", &prop("bdy.mesh")), &["12:27-12:35…body.mesh"]);
    assert_eq!(editor.complete("a.truck", &prop("b‸"), "body.mesh"), prop("body.mesh"));
    assert_eq!(editor.definition("a.truck", &prop("bo‸dy.mesh")), "body.mesh 0:0-0:0");
}

#[test]
fn columns_and_keywords_are_explained_and_completed() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(&scratch);
    let hover = editor.hover("a.truck", &cart("shocks\n0, 1, 9000, 8‸00, 0.1, 0.2, 1\n"));
    assert_eq!(hover, "`damping` of `shocks`\n\nThe resistance to movement, in newton seconds a metre.");
    assert!(editor.hover("a.truck", &cart("0, ‸1\n")).ends_with("Node 1 is at 2, 0, 0, from `nodes` on line 6."));
    assert_eq!(editor.hover("a.truck", &cart("sho‸cks\n")), "`shocks`\n\nShock absorbers.");
    assert_eq!(editor.labels("a.truck", &cart("0, ‸")), ["0", "1", "2"]);
    assert_eq!(editor.complete("a.truck", &cart("hyd‸\n"), "hydros"), cart("hydros\n"));
    assert_eq!(editor.labels("a.truck", &cart("extcamera ‸")), ["classic", "cinecam", "node"]);

    editor.set("a.truck", &cart("brakes\n30000,‸"));
    let help = editor.ask("signatureHelp", json!({})).unwrap();
    assert_eq!(
        (&help["signatures"][0]["label"], &help["activeParameter"]),
        (&json!("brakes: force, parking_force"), &json!(1))
    );
}

#[test]
fn a_node_is_followed_listed_and_renamed() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(&scratch);
    assert_eq!(
        editor.definition("a.truck", &CART.replace("\n2, 0\n", "\n‸2, 0\n").replace('\n', "\r\n")),
        "a.truck 6:0-6:1"
    );
    let uses = editor.ask("references", json!({ "context": { "includeDeclaration": true } })).unwrap();
    let uses: Vec<_> = uses.as_array().unwrap().iter().map(|it| range(&it["range"])).collect();
    assert_eq!(uses, ["6:0-6:1", "9:3-9:4", "10:0-10:1"]);
    let edit = editor.ask("rename", json!({ "newName": "top" })).unwrap();
    let renamed =
        CART.replace("2, 0, 1, 0\nbeams\n0, 1\n1, 2\n2, 0", "nodes2\ntop, 0, 1, 0\nbeams\n0, 1\n1, top\ntop, 0");
    assert_eq!(editor.edited(&edit), renamed.replace('\n', "\r\n"));
    assert!(editor.ask("rename", json!({ "newName": "beams" })).unwrap_err().contains("keyword"));
}

#[test]
fn formatting_and_fixes_are_those_of_kiln_rig() {
    let scratch = Scratch::new();
    let untidy = cart("; é😀  \n  0,2,  i‸q\n");
    scratch.write("a.truck", untidy.replace('‸', "")).kiln("rig fmt a.truck --out tidy.truck").expect(0, &[]);
    scratch.kiln("rig check a.truck --fix").expect(0, &["1 fixed"]);
    let mut editor = Editor::new(&scratch);
    editor.set("a.truck", &untidy);
    let edits = editor.ask("formatting", json!({})).unwrap();
    assert_eq!(editor.edited(&edits), scratch.text("tidy.truck"));
    let actions = editor.ask("codeAction", json!({ "context": { "diagnostics": [] } })).unwrap();
    assert_eq!([&actions[0]["kind"], &actions[1]["kind"]], ["quickfix", "source.fixAll"]);
    assert_eq!([0, 1].map(|at| editor.edited(&actions[at]["edit"])), [0, 1].map(|_| scratch.text("a.truck")));
}

#[test]
fn no_edit_is_made_that_might_hit_something_else() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(&scratch);
    let rename = json!({ "newName": "top" });
    // The name `1` hides the node with that number.
    editor.set("a.truck", &cart("nodes2\n1, 5, 5, 5\n").replace("\n1, 2, 0", "\n‸1, 2, 0"));
    assert!(editor.ask("rename", rename.clone()).unwrap_err().contains("another node is called `1`"));

    editor.set("a.truck", &cart("  ‸0,2,  iq\n; a\r\r\n"));
    assert!(editor.ask("rename", rename.clone()).unwrap_err().contains("carriage return"));
    assert_eq!(editor.ask("formatting", json!({})), Ok(Value::Null));
    assert_eq!(editor.ask("codeAction", json!({ "context": { "diagnostics": [] } })), Ok(Value::Null));

    editor.set("pom.xml", "<pro‸ject/>");
    assert_eq!(editor.ask("rename", rename), Ok(Value::Null));
}
