//! Sprite sheets and tile maps on the page.

use serde_json::json;

use crate::browser::Browser;
use crate::common::{Scratch, png};
use crate::running::Server;

const RED: &str = "count('.stage canvas', (r, g, b) => r === 200 && g === 0 && b === 0)";
const GREEN: &str = "count('.stage canvas', (r, g, b) => r === 0 && g === 200 && b === 0)";

const MAP: &str = r##"<map width="2" height="1" tilewidth="4" tileheight="4">
  <tileset firstgid="1">
    <tile id="0">
      <image source="lamp/on_1.png"/>
      <animation><frame tileid="0" duration="400"/><frame tileid="1" duration="400"/></animation>
    </tile>
    <tile id="1"><image source="lamp/on_2.png"/></tile>
  </tileset>
  <layer name="Lamps" width="2" height="1"><data encoding="csv">1,0</data></layer>
  <layer name="Secret" width="2" height="1" visible="0" tintcolor="#008000"><data encoding="csv">0,2147483650</data></layer>
</map>"##;

#[test]
fn sheets_and_maps_are_shown_moving() {
    let scratch = Scratch::new();
    scratch.write("lamp/on_1.png", png(4, 4, &[[200, 0, 0, 255]; 16]));
    scratch.write("lamp/on_2.png", png(4, 4, &[[0, 200, 0, 255]; 16]));
    scratch.write("lamps.sprites", r#"{"folder": "lamp", "milliseconds": 400}"#).write("hall.tmx", MAP);
    scratch.project("/build:lamps.sprites\n/build:hall.tmx");
    let viewer = Server::view(&scratch, ".");
    let Some(page) = Browser::open(&viewer) else { return };
    for name in ["hall", "lamps"] {
        page.inspect(name);
        for (shown, gone) in [(GREEN, RED), (RED, GREEN), (GREEN, RED)] {
            page.expect_true(&format!("{shown} > 1000 && {gone} === 0"));
        }
    }
    page.click("Texture");
    page.expect_true(&format!("{RED} > 1000 && {GREEN} > 1000"));

    page.inspect("hall");
    let tinted = "count('.stage canvas', (r, g, b) => r === 0 && Math.abs(g - 100) <= 1 && b === 0)";
    page.expect(tinted, json!(0));
    page.click("Secret");
    page.expect_true(&format!("{tinted} > 1000"));
    page.expect_no_errors();
}
