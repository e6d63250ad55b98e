//! Animated models on the page.

use serde_json::json;
use test_support::case;

use crate::browser::Browser;
use crate::common::Scratch;
use crate::running::Server;

/// The pixels of the arm's red hand.
const HAND: &str = "count('.stage canvas', (red, green) => red > 60 && green < 20)";

#[test]
fn the_chosen_clip_plays() {
    let scratch = Scratch::new();
    scratch.copy(case("animation/arm.gltf"), "arm.gltf").project("/processor:AnimatedModelProcessor\n/build:arm.gltf");
    let viewer = Server::view(&scratch, ".");
    let Some(page) = Browser::open(&viewer) else { return };
    page.inspect("arm");
    page.expect("texts('.tools option')", json!(["bend", "hide", "throw", "Rest pose"]));
    page.expect_true(&format!("(window.sizes ??= new Set()).add({HAND}).size > 3"));

    // This clip takes the hand away until its very end.
    page.click("hide");
    page.expect(HAND, json!(0));
    page.evaluate("Object.assign(one('[type=range]'), {value: 1}).dispatchEvent(new Event('input'))").unwrap();
    page.expect_true(&format!("{HAND} > 300"));
    page.expect("one('.tools [type=checkbox]').checked", json!(false));
    page.click("Play");
    page.expect(HAND, json!(0));
    page.click("Rest pose");
    page.expect_true(&format!("{HAND} > 300"));
    page.expect_no_errors();
}
