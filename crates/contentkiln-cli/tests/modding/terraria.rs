//! Terraria's fonts.

use contentkiln_pipeline::Pipeline;
use contentkiln_pipeline::kind::Preview;
use test_support::{case, read};

use crate::common::png;
use crate::{paint, unpacked};

fn font() -> Vec<u8> {
    read(case("games/terraria-font.xnb"))
}

#[test]
fn each_page_is_a_picture() {
    let scratch = unpacked(font());
    assert_eq!(scratch.list("edit"), ["a.json", "a.kiln.json", "a.page0.png", "a.page1.png"]);
    scratch.kiln("pack edit --out new").expect(0, &[]);
    assert_eq!(scratch.read("new/a.xnb"), font());

    paint(&scratch, "edit/a.page1.png", |pixels| pixels.fill([255, 0, 0, 255]));
    let page = r#""pages": [{"page": 2, "glyphs": [{"character": "€", "bounds": [0,0,1,1], "cropping": [0,0,1,1], "kerning": [0,1,0]}]},"#;
    scratch.edit("edit/a.json", r#""pages": ["#, page).write("edit/a.page2.png", png(1, 1, &[[0, 9, 0, 255]]));
    assert_eq!(scratch.kiln("pack edit --out new").expect(0, &[]).err, "");
    let preview = Pipeline::default().inspector(&[]).unwrap().preview(&scratch.read("new/a.xnb")).unwrap();
    let Preview::Font(shown) = preview else { panic!("it is shown as a font") };
    let pixel = |character| &shown.texture.levels[0][4 * shown.glyph(character).unwrap().bounds.x as usize..][..4];
    assert_eq!(['€', 'a', 'я'].map(pixel), [[0, 9, 0, 255], [64; 4], [255, 0, 0, 255]]);
}

#[test]
fn what_the_game_would_throw_at_is_refused() {
    unpacked(font()).edit("edit/a.json", "я", "a").kiln("pack edit --out new").expect(1, &["two glyphs"]);
    let default = |character| format!("\"default_character\": \"{character}\"");
    unpacked(font())
        .edit("edit/a.json", &default('*'), &default('?'))
        .kiln("pack edit --out new")
        .expect(1, &["no glyph"]);
}

#[test]
fn a_page_that_is_not_listed_gets_a_warning_that_says_where() {
    let scratch = unpacked(font());
    scratch
        .write("edit/a.page2.png", png(1, 1, &[[0; 4]]))
        .kiln("pack edit --out new")
        .expect(0, &["`pages` in the .json"]);
}
