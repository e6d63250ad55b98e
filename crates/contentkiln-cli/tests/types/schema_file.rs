//! `kiln generate schema`, and `--schema`.

use std::collections::BTreeMap;

use contentkiln::Content;
use contentkiln_pipeline::Pipeline;
use test_support::golden;

use crate::common::{Scratch, dot, xml};
use crate::golden_project;

#[derive(Content, Debug, PartialEq)]
struct Shop {
    prices: BTreeMap<String, u8>,
    #[content(default = 9)]
    opens: u8,
}

fn shop(opens: u8) -> Shop {
    Shop { prices: [("axe".into(), 5), ("nail".into(), 1)].into(), opens }
}

fn rust_project() -> Scratch {
    let scratch = Scratch::new();
    scratch.project("/build:shop.json\n/build:count.xml\n/build:dot.png");
    scratch.write("shop.json", r#"{ "$kiln": "Shop", "prices": { "nail": 1, "axe": 5 } }"#);
    scratch.write("count.xml", xml("int", "3")).write("dot.png", dot(1));
    Pipeline::default().add_type::<Shop>().schema_file().unwrap().write(scratch.path("game.schema")).unwrap();
    scratch
}

#[test]
fn the_stock_command_builds_unpacks_and_packs_rust_types() {
    let scratch = rust_project();
    assert!(!scratch.text("game.schema").contains("Vehicle"));
    scratch.kiln("build").expect(1, &["unknown type `Shop`"]);
    scratch.kiln("/@:Content.mgcb --schema game.schema /profile:Reach").expect(0, &[]);
    assert_eq!(scratch.read("bin/shop.xnb"), contentkiln::xnb::to_bytes(&shop(9)).unwrap());

    scratch.kiln("info bin/shop.xnb --schema game.schema").expect(0, &["type: Shop"]);
    scratch.kiln("unpack bin/shop.xnb --out raw").expect(0, &["kept raw", "--schema"]);
    scratch.kiln("unpack bin/shop.xnb --out edit --schema game.schema").expect(0, &[]);
    scratch.edit("edit/shop.json", "9", "7").kiln("pack edit --out new --schema game.schema").expect(0, &[]);
    assert_eq!(scratch.load::<Shop>("new/shop.xnb"), shop(7));
}

#[test]
fn a_changed_file_rebuilds_only_the_items_that_used_it() {
    let (scratch, build) = (rust_project(), "build --schema game.schema --explain");
    scratch.kiln(build).expect(0, &["3 built"]);
    scratch.edit("game.schema", "= 9", "= 8");
    scratch.kiln(build).expect(0, &["shop.xnb: game.schema changed", "1 built, 2 up to date"]);
    assert_eq!(scratch.load::<Shop>("bin/shop.xnb"), shop(8));

    scratch.edit("game.schema", "member opens", "membr opens");
    scratch.kiln(build).expect(1, &["game.schema:6:3", "did you mean `member`?", "2 up to date, 1 failed"]);
    scratch.kiln("build --schema gone.schema").expect(1, &["gone.schema not found"]);
    scratch.kiln("info bin/shop.xnb --schema shop.json").expect(1, &["this is not a schema file"]);
}

#[test]
fn a_file_saved_on_windows_builds_the_same() {
    let scratch = rust_project();
    let text = format!("\u{FEFF}{}", scratch.text("game.schema").replace('\n', "\r\n"));
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        scratch.write("game.schema", bytes).kiln("build --rebuild --schema GAME.schema").expect(0, &[]);
        assert_eq!(scratch.load::<Shop>("bin/shop.xnb"), shop(9));
    }
}

#[test]
fn an_assemblys_file_builds_the_same_bytes_without_it() {
    let scratch = golden_project();
    scratch.kiln("build --out from-assembly").expect(0, &[]);
    scratch.kiln("generate schema --out game.schema").expect(0, &["written"]);
    scratch.kiln("generate schema --out game.schema").expect(0, &["up to date"]);
    std::fs::remove_file(scratch.path("GameLib.dll")).unwrap();

    let run = scratch.kiln("build --out from-file --schema game.schema --message-format json");
    let is_error = |line: &&str| line.contains(r#""severity":"error""#);
    assert!(run.out.lines().filter(is_error).all(|line| line.contains("needs-code")), "{}", run.out);
    let built = scratch.contents("from-file");
    assert!(built.len() == 63, "{}", run.out);
    for (name, bytes) in built {
        assert!(bytes == scratch.read(&format!("from-assembly/{name}")), "{name}");
    }
}

#[test]
fn one_file_cannot_have_types_from_both() {
    let scratch = rust_project();
    scratch.copy(golden("xml/GameLib.dll"), "GameLib.dll").write("count.xml", xml("GameLib.Flee", ""));
    scratch.kiln("build --schema game.schema --reference GameLib.dll").expect(0, &["3 built"]);
    scratch.write("count.xml", xml("System.Collections.Generic.Dictionary[Shop,GameLib.Flee]", ""));
    scratch.kiln("build --schema game.schema --reference GameLib.dll").expect(1, &["is not in the schema file"]);
}

#[test]
fn there_must_be_types_to_write() {
    let scratch = rust_project();
    scratch.kiln("generate schema --out new.schema").expect(1, &["names no assembly"]);
    scratch.copy(golden("xml/GameLib.dll"), "GameLib.dll");
    let generate = "generate schema --reference GameLib.dll";
    scratch
        .kiln(&format!("{generate} --type GameLib.Dgo --out new.schema"))
        .expect(1, &["did you mean `GameLib.Dog`?"]);
    scratch.kiln(&format!("{generate} --out shop.json")).expect(1, &["so it is not replaced"]);
}
