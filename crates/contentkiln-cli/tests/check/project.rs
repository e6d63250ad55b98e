//! References between assets, and files that are not listed.

use crate::common::{Scratch, dot, xml};
use crate::{Said, compiled_game, sword};

const TRIANGLE: &str = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n";

#[test]
fn a_reference_must_lead_to_an_asset_of_its_type() {
    let scratch = compiled_game();
    for (icon, code, text) in [
        ("art/icno", "asset-missing", "did you mean `art/icon`?"),
        ("numbers", "asset-type", "`numbers` is a `List<Int32>`, but is loaded as a `Texture2D`"),
        ("art/Icon", "asset-case", "`art/Icon` is spelt `art/icon`"),
    ] {
        scratch.write("Content/sword.xml", sword(&format!("bin/{icon}")));
        let said = Said::of(&scratch, "");
        let finding = said.with_code(code)[0];
        assert_eq!((&*said.files(code)[0], &finding["line"]), ("sword.xml", &5.into()));
        assert!(finding.to_string().contains(text), "{finding}");
    }
}

#[test]
fn a_reference_starts_at_the_folder_of_its_asset() {
    let scratch = compiled_game();
    scratch.write("Content/old/axe.xml", sword("../bin/art/spare"));
    scratch.edit("Content/Content.mgcb", "/copy", "/build:old/axe.xml\n/copy");
    let said = Said::of(&scratch, "");
    assert!(said.files("asset-unused").contains(&"old/axe.xml".to_owned()));
    assert!(!said.files("asset-missing").contains(&"old/axe.xml".to_owned()));
}

#[test]
fn files_that_other_files_use_need_not_be_listed() {
    let scratch = Scratch::new();
    scratch.write("a.obj", TRIANGLE).write("a.mtl", "newmtl a\nmap_Kd bark.png\n");
    scratch.write("map.tmx", r#"<image source="tiles.png"/>"#).write("settings.xml", "<Settings/>");
    scratch.write("lost.xml", xml("int", "1")).project("/build:a.obj\n/copy:map.tmx");
    for name in ["bark.png", "tiles.png", "lost.png", "bin/old.png"] {
        scratch.write(name, dot(1));
    }
    scratch.kiln("check").expect(0, &["lost.png", "lost.xml", "0 errors, 2 warnings"]);
    std::fs::remove_file(scratch.path("bark.png")).unwrap();
    scratch.kiln("check").expect(1, &["the texture bark.png was not found"]);
}

#[test]
fn a_source_that_is_gone_is_an_error_and_one_for_mgcb_is_a_note() {
    let scratch = Scratch::new();
    scratch.write("maps/a.tmx", "").write("maps/sheet.png", dot(1)).project("/importer:Tiled\n/build:maps/a.tmx");
    scratch
        .kiln("check --deny-warnings")
        .expect(0, &["references of 1 item are not checked", "may read files", "sheet.png"]);
    scratch.project("/build:gone.png").kiln("check").expect(1, &["gone.png not found"]);
    scratch.project("/platform:Nowhere").kiln("check").expect(1, &["Nowhere"]);
}

#[test]
fn nothing_is_written() {
    let scratch = compiled_game();
    let before = scratch.contents(".");
    scratch.kiln("check Content --out out --cache cache --rebuild").expect(1, &[]);
    assert!(scratch.contents(".") == before);
    assert!(["out", "cache", "Content/obj", "Content/bin"].iter().all(|folder| !scratch.path(folder).exists()));
}
