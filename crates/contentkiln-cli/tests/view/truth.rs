//! The page shows what is on the disk, with whole and exact numbers, and leaves nothing out.

use std::fs;

use contentkiln::assets::{Level, LevelRectangle, SurfaceFormat, Texture2D, TextureInstance};
use contentkiln::math::{Rectangle, Vector2};
use contentkiln::xnb::to_bytes;
use serde_json::json;
use test_support::golden;

use crate::browser::{Browser, WIDTHS};
use crate::common::{Scratch, dot, png, xml};
use crate::running::{Server, eventually, texture};

#[test]
fn what_is_on_the_disk_is_shown_whoever_built_it() {
    let scratch = Scratch::new();
    let project = |platform: &str| {
        format!("/outputDir:bin/$(Platform)\n/intermediateDir:obj/$(Platform)\n/platform:{platform}\n/build:dot.png\n")
    };
    let replace = |name: &str, contents: &[u8]| {
        fs::rename(scratch.write("draft", contents).path("draft"), scratch.path(name)).unwrap()
    };
    scratch.write("game/dot.png", dot(10)).write("game/Content.mgcb", project("DesktopGL"));
    let viewer = Server::view(&scratch, "game");
    let Some(page) = Browser::open(&viewer) else { return };
    let red = "middle('.stage canvas')[0]";
    for (width, new_red) in WIDTHS.into_iter().zip([20, 30]) {
        page.resize(width);
        page.show("dot.xnb");
        // The way back finds nothing to build.
        for platform in ["Android", "DesktopGL"] {
            replace("game/Content.mgcb", project(platform).as_bytes());
            page.expect("fact('Target').split(',')[0]", json!(platform));
        }

        // A build that is still under way may put its own output back.
        let (output, foreign) = ("game/bin/DesktopGL/dot.xnb", texture(1, [77, 0, 0, 255]));
        eventually(|| {
            if scratch.read(output) != foreign {
                replace(output, &foreign);
            }
            page.evaluate(red).and_then(|red| if red == 77 { Ok(()) } else { Err(red.to_string()) })
        });
        scratch.kiln("clean game").expect(0, &[]);
        page.expect_true(&format!("{red} < 77"));

        scratch.write("next/dot.png", dot(new_red)).write("next/Content.mgcb", project("DesktopGL"));
        scratch.kiln("build next").expect(0, &[]);
        fs::rename(scratch.path("game"), scratch.path(&format!("old{width}"))).unwrap();
        // The viewer may have made the folder again for its record.
        eventually(|| {
            _ = fs::remove_dir_all(scratch.path("game"));
            fs::rename(scratch.path("next"), scratch.path("game")).map_err(|cause| cause.to_string())
        });
        page.expect(red, json!(new_red));

        replace("game/Content.mgcb", project("Nonsense").as_bytes());
        page.expect_true("one('.stage .problem').textContent.includes('Content.mgcb:3')");
        page.expect("isWhole('#trouble') && one('#trouble').textContent", json!("1 error"));
        page.click_on("a[@title='Close']");
        page.expect_true("one('#empty .problem').textContent.includes('Nonsense')");
        replace("game/Content.mgcb", project("DesktopGL").as_bytes());
    }
    page.show("dot.xnb");
    drop(viewer);
    for width in WIDTHS {
        page.resize(width);
        page.expect("isWhole('#status') && one('#status').textContent", json!("kiln view has stopped"));
    }
}

/// One asset for each thing that could be cut off, rounded or left out.
fn awkward_assets() -> Scratch {
    let scratch = Scratch::new();
    let meshes: String =
        (0..70).map(|at| format!("o part{at}\nv {at} 0 0\nv {at} 1 0\nv {at} 0 0.001\nf -3 -2 -1\n")).collect();
    scratch
        .write("many.obj", format!("mtllib paints.mtl\nusemtl red\n{meshes}"))
        .write("paints.mtl", "newmtl red\nKd 1 0 0\n");
    scratch.copy(golden("font/strip.png"), "strip.png").copy(golden("sound/pcm16_mono_loop.wav"), "loop.wav");
    scratch.write("words.xml", xml("string[]", &format!("{}<Item>a needle</Item>", "<Item>hay</Item>".repeat(300))));
    scratch.project("/build:many.obj\n/build:words.xml\n/build:loop.wav\n/copy:loop.wav\n/copy:*.xnb\n/copy:faint.png\n/copy:cut.png\n/processor:FontTextureProcessor\n/build:strip.png");

    let pixel = |format, bytes: Vec<u8>| {
        to_bytes(&Texture2D { format, width: 1, height: 1, levels: vec![bytes.into()] }).unwrap()
    };
    scratch.write(
        "floats.xnb",
        pixel(SurfaceFormat::Vector4, [-1.5, 0.001, 1234.5677, 1.0_f32].map(f32::to_le_bytes).concat()),
    );
    scratch.write(
        "words16.xnb",
        pixel(SurfaceFormat::Rgba64, [1, 258, 40_000, 65_535_u16].map(u16::to_le_bytes).concat()),
    );
    scratch.write("short.xnb", pixel(SurfaceFormat::Color, vec![1, 2]));
    scratch.write("faint.png", png(1, 1, &[[200, 100, 50, 3]])).write("cut.png", &dot(1)[..40]);
    scratch.write("boxes.xnb", to_bytes(&vec![Rectangle::from([1, 2, 30, 40])]).unwrap());

    let halves = [[[200, 0, 0, 255]; 20], [[0, 200, 0, 255]; 20]].concat().concat();
    scratch.write("halves.xnb", to_bytes(&Texture2D::from_rgba8(40, 1, halves)).unwrap());
    let mut level = Level::default();
    (level.width, level.height, level.textures) = (100, 100, vec!["halves".to_owned()]);
    // Its right half, which is green, is then in the middle.
    level.instances.push(TextureInstance {
        name: "halves".into(),
        position: Vector2::new(80.0, 0.0),
        width: -40,
        height: 100,
    });
    level.rectangles.push(LevelRectangle { width: 100.0, height: 100.0, mass: 0.25, ..Default::default() });
    scratch.write("cave.xnb", to_bytes(&level).unwrap());
    scratch
}

#[test]
fn numbers_are_whole_and_exact_and_nothing_is_left_out() {
    let scratch = awkward_assets();
    let viewer = Server::view(&scratch, ".");
    let Some(page) = Browser::open(&viewer) else { return };
    for width in WIDTHS {
        page.resize(width);
        let readouts = [
            ("faint.png", "0,0: 200 100 50 3"),
            ("floats.xnb", "0,0: -1.5 0.001 1234.5677 1"),
            ("words16.xnb", "0,0: 1 258 40000 65535"),
            ("cave.xnb", ": mass 0.25"),
        ];
        for (name, readout) in readouts {
            page.show(name);
            page.expect_readout(readout);
        }
        page.click("Loose bodies");
        page.expect("middle('.stage canvas')", json!([0, 200, 0, 255]));
        page.click("Tiled");
        page.expect_true("location.hash.includes('isTiled')");
        page.expect("middle('.stage canvas')", json!([0, 200, 0, 255]));

        page.show("strip.xnb");
        page.type_over("textarea", "абвгдежзиклмно");
        page.expect_true("/^DrawString would throw.*: а б в г д е ж з и к л м н о$/.test(one('.measure').value)");
        page.expect_true("isWhole('.measure')");

        page.show("many.xnb");
        page.expect("[fact('Extent'), texts('.tools label').at(-1)]", json!(["69 × 1 × 0.001", "part69"]));
        page.show("boxes.xnb");
        page.expect("texts('.tree summary .literal')", json!(["X 1, Y 2, Width 30, Height 40"]));
        page.show("words.xnb");
        page.type_over("section//input[@type='search']", "NEEDLE");
        page.expect("texts('.tree .leaf')", json!(["300\"a needle\""]));

        let sound: contentkiln::assets::SoundEffect = scratch.load("bin/loop.xnb");
        let plain = |name: &str| format!("Number(fact('{name}').replaceAll(',', ''))");
        page.show("loop.xnb");
        let facts = format!("[{}, {}, {}]", plain("Sample rate"), plain("Loop start"), plain("Loop length"));
        page.expect(&facts, json!([sound.format.sample_rate, sound.loop_start, sound.loop_length]));
        page.show("loop.wav");
        page.expect(&plain("Sample rate"), json!(sound.format.sample_rate));

        page.type_over("input[@id='search']", "paints.mtl");
        page.expect("[...document.querySelectorAll('.card')].map(({ title }) => title)", json!(["many.xnb"]));
        page.click_on("a[@id='trouble']");
        page.expect(
            "texts('.problem.error a').map((name) => name.replace(' → ', '')).sort()",
            json!(["cut.png", "short.xnb"]),
        );
    }
}
