//! The page, as people use it.

use contentkiln::assets::{Level, LevelRectangle, SpriteFont, Texture2D, TextureInstance};
use contentkiln::math::Vector2;
use serde_json::json;
use test_support::golden;

use crate::browser::Browser;
use crate::common::{Scratch, dot, png, xml};
use crate::running::{Server, level, texture};

const ANY: &str = "count('.stage canvas', () => true)";

#[test]
fn a_project_shows_each_kind_of_asset() {
    let scratch = Scratch::new();
    for file in ["font/strip.png", "sound/pcm16_stereo.wav", "model/tent.obj", "model/tent.mtl", "model/cloth.png"] {
        scratch.copy(golden(file), file.split_once('/').unwrap().1);
    }
    scratch.write("glass.png", png(2, 2, &[[200, 100, 0, 255], [200, 100, 0, 255], [0; 4], [0; 4]]));
    scratch.write("hill.png", png(2, 2, &[[0, 0, 0, 255], [9, 9, 9, 255], [0, 0, 0, 255], [3, 3, 3, 255]]));
    scratch.write("cart.truck", "Cart\nnodes\n0, 0, 0, 0\n1, 2, 0, 0\n2, 0, 1, 1\nbeams\n0, 1\n1, 2\nend\n");
    scratch.write("big.xml", xml("long[]", "9007199254740993 2")).project(
        "/build:cart.truck\n/build:big.xml\n/build:pcm16_stereo.wav\n/build:tent.obj\n\
         /processor:FontTextureProcessor\n/build:strip.png\n/processor:TerrainProcessor\n/build:hill.png\n\
         /processor:TextureProcessor\n/processorParam:GenerateMipmaps=True\n/build:glass.png",
    );
    let viewer = Server::view(&scratch, ".");
    let Some(page) = Browser::open(&viewer) else { return };
    page.expect("texts('.thumbnail > :is(canvas, pre)').length", json!(8));

    page.inspect("glass");
    page.expect_true("count('.stage canvas', (r, g, b) => r === 200 && g === 100 && b === 0) > 1000");
    page.click("G");
    page.expect_true("count('.stage canvas', (r, g, b) => r === 100 && g === 100 && b === 100) > 1000");
    page.click("Mip 1: 1 × 1");
    let green = scratch.load::<Texture2D>("bin/glass.xnb").to_rgba8(1).unwrap()[1];
    assert!((1..100).contains(&green), "the mipmap must differ from both halves of the picture");
    page.expect("middle('.stage canvas')", json!([green, green, green, 255]));

    page.inspect("strip");
    let font: SpriteFont = scratch.load("bin/strip.xnb");
    let text: String = font.glyphs.iter().rev().take(3).map(|glyph| glyph.character).collect();
    page.type_in("textarea", &text);
    page.expect("one('.measure').value", json!(format!("{} px wide", font.measure(&text).x)));
    page.expect_true(&format!("{ANY} > 0"));
    page.type_in("textarea", " ");
    page.click("Atlas");
    page.expect_true(&format!("{ANY} > 0"));

    page.inspect("pcm16_stereo");
    page.evaluate("one('audio').play()").unwrap();
    page.expect_true("one('audio').ended && one('audio').duration > 0");

    page.inspect("big");
    page.expect("texts('.tree .literal')", json!(["9007199254740993", "2"]));

    for (name, fact) in [("cart", "Beams2"), ("hill", "Columns2Rows2"), ("tent", "Triangles")] {
        page.inspect(name);
        page.expect_true(&format!("one('.about').textContent.includes('{fact}')"));
        page.click("Grid");
        // The grid is darker than this, so it cannot pass for the asset.
        page.expect_true("count('.stage canvas', (r, g, b) => Math.max(r, g, b) > 80) > 300");
    }
    page.expect(
        "texts('.about li span').sort().filter((name) => name.startsWith('tent'))",
        json!(["tent.mtl", "tent.obj"]),
    );
    page.evaluate("one('.about li a').click()").unwrap();
    page.expect("[texts('.about h2').at(-1), ...texts('.about li a')]", json!(["Used by", "tent"]));
    page.expect_no_errors();
}

#[test]
fn a_level_shows_its_pictures_and_bodies() {
    let mut level = Level::default();
    (level.width, level.height, level.textures) = (100, 100, vec!["wall".to_owned()]);
    let position = Vector2::new(40.0, 40.0);
    level.instances.push(TextureInstance { name: "wall".to_owned(), position, width: 20, height: 20 });
    level.rectangles.push(LevelRectangle { width: 30.0, height: 10.0, mass: 1.0, ..Default::default() });
    let scratch = Scratch::new();
    scratch.write("cave.xnb", contentkiln::xnb::to_bytes(&level).unwrap());
    scratch.write("wall.xnb", texture(4, [0, 200, 0, 255]));
    let viewer = Server::view(&scratch, ".");
    let Some(page) = Browser::open(&viewer) else { return };
    page.inspect("cave");
    page.expect("middle('.stage canvas')", json!([0, 200, 0, 255]));
    let outline = "count('.stage canvas', (red) => red > 120)";
    page.expect_true(&format!("{outline} > 100"));
    page.click("Loose bodies");
    page.expect(outline, json!(0));
    scratch.write("new.tmp", texture(5, [0, 0, 200, 255]));
    std::fs::rename(scratch.path("new.tmp"), scratch.path("wall.xnb")).unwrap();
    page.expect("middle('.stage canvas')", json!([0, 0, 200, 255]));
}

#[test]
fn a_sprite_may_show_a_part_of_its_texture() {
    let scratch = Scratch::new();
    let sheet = Texture2D::from_rgba8(8, 1, [[[200, 0, 0, 255]; 4], [[0, 200, 0, 255]; 4]].concat().concat());
    scratch.write("sheet.xnb", contentkiln::xnb::to_bytes(&sheet).unwrap()).write("map.xnb", level(&["sheet"]));
    let viewer = Server::view(&scratch, ".");
    let Some(page) = Browser::open(&viewer) else { return };
    // No stock kind has such a sprite, so the page is handed the scene.
    let sprite = json!({"texture": "sheet", "area": [0, 0, 99, 99], "source": [5, 0, 2, 1], "isTiled": false});
    let layer = json!({"name": "Tiles", "colour": "#ffffff", "sprites": [sprite], "outlines": [], "labels": []});
    let scene = json!({"width": 99, "height": 99, "layers": [layer]});
    let fake = format!("(url, options) => url.startsWith('api/preview') ? Response.json({scene}) : real(url, options)");
    page.evaluate(&format!("void ((real) => (window.fetch = {fake}))(window.fetch)")).unwrap();
    page.inspect("map");
    page.expect_true("count('.stage canvas', (_, green) => green > 150) > 5000");
    page.expect("count('.stage canvas', (red) => red > 150)", json!(0));
}

#[test]
fn the_page_follows_edits_errors_and_the_end_of_the_server() {
    let scratch = Scratch::new();
    scratch.write("dot.png", dot(10)).write("count.xml", xml("int", "1")).project("/build:dot.png\n/build:count.xml");
    let viewer = Server::view(&scratch, ".");
    let Some(page) = Browser::open(&viewer) else { return };
    page.inspect("dot");
    page.expect("middle('.stage canvas')", json!([10, 0, 0, 255]));
    scratch.write("dot.png", dot(99));
    page.expect("[middle('.stage canvas')[0], middle('[title^=dot] canvas')[0]]", json!([99, 99]));

    scratch.write("count.xml", xml("int", "many"));
    page.expect("one('[data-severity=error]').title", json!("count.xnb"));
    page.click("Problems");
    page.expect_true("one('.problem').textContent.includes('count.xml:2:')");
    scratch.write("count.xml", xml("int", "2"));
    page.expect("texts('.notice')", json!(["No errors and no warnings."]));
    page.expect_no_errors();

    drop(viewer);
    page.expect("one('#status').textContent", json!("kiln view has stopped"));
}

#[test]
fn text_that_looks_like_html_stays_text() {
    const HTML: &str = "<img src=x class=injected onerror=document.title=1><script>document.title=1</script>";
    let name = if cfg!(windows) { "odd &lt #100%" } else { "odd <img class=injected> \"&lt #100%?" };
    let scratch = Scratch::new();
    let entry = format!("<Item><Key><![CDATA[{HTML}]]></Key><Value><![CDATA[{HTML}]]></Value></Item>");
    scratch.write("data.xml", xml("System.Collections.Generic.Dictionary[string,string]", &entry));
    scratch.write("wrong.xml", xml("int", &format!("<![CDATA[{HTML}]]>"))).write("page.html", HTML);
    scratch.write("cart.truck", format!("{HTML}\nnodes\n0, 0, 0, 0\nend\n")).write("map.xnb", level(&[HTML]));
    scratch.write(&format!("{name}.png"), dot(7)).project(&format!(
        "/build:data.xml\n/build:wrong.xml\n/build:cart.truck\n/copy:page.html\n/copy:map.xnb\n/build:{name}.png"
    ));
    let viewer = Server::view(&scratch, ".");
    let Some(page) = Browser::open(&viewer) else { return };
    let places = [
        ("data", ".tree .key", HTML),
        ("data", ".tree .string", HTML),
        ("page", ".text", HTML),
        ("wrong", ".problem pre", "<img src=x class=injected"),
        ("cart", ".about dl", HTML),
        ("map", ".missing", HTML),
        ("odd", "h1", name),
    ];
    for (asset, selector, text) in places {
        page.inspect(asset);
        page.expect_true(&format!("one('{selector}').textContent.includes({})", json!(text)));
        page.expect("[texts('.injected, body script').length, document.title === '1']", json!([0, false]));
    }
    page.expect("middle('.stage canvas')", json!([7, 0, 0, 255]));
    page.expect_no_errors();
}

#[test]
fn of_five_thousand_assets_only_those_in_sight_are_drawn_or_fetched() {
    let scratch = Scratch::new();
    for index in 0..5000 {
        scratch.write(&format!("tile{index}.xnb"), texture(1, [(index % 256) as u8, 0, 0, 255]));
    }
    let viewer = Server::view(&scratch, ".");
    let Some(page) = Browser::open(&viewer) else { return };
    page.evaluate("performance.setResourceTimingBufferSize(100000)").unwrap();
    page.expect_true("one('#count').textContent.startsWith('5,000 assets')");
    page.expect("middle('[title=\"tile9.xnb\"] canvas')[0]", json!(9));
    page.evaluate("one('#grid').scrollTop = 1e9").unwrap();
    page.expect("middle('[title=\"tile4999.xnb\"] canvas')[0]", json!(4999 % 256));
    let fetched = "performance.getEntriesByType('resource').filter(({ name }) => name.includes('api/pixels')).length";
    page.expect_true(&format!("texts('.card').length < 100 && {fetched} > 0 && {fetched} < 200"));

    page.type_in("input", "TILE250 texture\u{E007}");
    page.expect("[texts('.card').length, one('h1').textContent]", json!([11, "tile250"]));
    page.expect_no_errors();
}
