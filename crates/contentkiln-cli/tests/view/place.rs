//! The page keeps the user's place, and all of it can be reached by key.

use serde_json::{Value as Json, json};

use crate::browser::key::{DOWN, END, ENTER, ESCAPE, RIGHT, TAB};
use crate::browser::{Browser, WIDTHS};
use crate::common::{Scratch, png, xml};
use crate::running::{Server, texture};

#[test]
fn the_grid_keeps_its_place_and_keys_stay_where_the_focus_is() {
    let scratch = Scratch::new();
    for index in 0..400 {
        scratch.write(&format!("tile{index}.xnb"), texture(1 + index % 2, [0; 4]));
    }
    scratch.write("notes.txt", "a line\n".repeat(200));
    let viewer = Server::view(&scratch, ".");
    let Some(page) = Browser::open(&viewer) else { return };
    for width in WIDTHS {
        page.resize(width);
        page.visit(&viewer.address());
        page.press(&[DOWN]);
        page.expect_view("notes.txt");
        page.press(&[RIGHT]);
        page.expect_view("tile0");
        page.navigate("back");
        page.expect_true("one('#inspector').hidden");

        // One Tab leads from the grid to the view, where arrows scroll.
        page.inspect("notes");
        page.press(&[TAB]);
        page.expect_true("one('#inspector').contains(document.activeElement)");
        page.press(&[TAB]);
        page.press(&[DOWN]);
        page.expect("one('.stage').scrollTop > 0 && one('h1').textContent", json!("notes.txt"));
        page.click_on("a[@id='trouble']");
        page.expect_view("Problems");
        page.press(&[DOWN]);
        page.expect("[one('h1').textContent, document.activeElement.className]", json!(["Problems", "stage"]));

        // Keys move a picture, and read it out.
        page.press(&[ESCAPE]);
        page.press(&[END]);
        page.press(&[ENTER]);
        page.expect_view("tile399");
        page.expect("document.activeElement.tagName", json!("CANVAS"));
        page.press(&['+']);
        page.expect("[one('.readout').value, texts('.tools output').at(-1)]", json!(["1,1: 0 0 0 0", "4525%"]));

        page.show("tile200.xnb");
        let top = "Math.round(one('[title=\"tile200.xnb\"]').getBoundingClientRect().top)";
        page.expect_true("isWhole('[title=\"tile200.xnb\"]')");
        let before = page.evaluate(top).unwrap();
        page.click_on("a[@title='Close']");
        page.expect(&format!("one('#inspector').hidden && {top}"), before);

        page.type_over("input[@id='search']", "tile1");
        page.click_on("button[@title='Textures']");
        page.click("Largest first");
        page.evaluate("one('#grid').scrollTop = 400").unwrap();
        page.expect_true("location.hash.includes('top=')");
        let place = "[one('#search').value, one('[aria-pressed=true]').title, one('#order').value, one('#grid').scrollTop, one('.card').title]";
        let before = page.evaluate(place).unwrap();
        assert_eq!(before.as_array().unwrap()[..4], [json!("tile1"), json!("Textures"), json!("size"), json!(400)]);
        page.navigate("refresh");
        page.expect(place, before);
    }
}

#[test]
fn a_rebuild_and_a_reload_leave_each_view_as_it_was() {
    const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    let scratch = Scratch::new();
    let list = |last: u32| xml("int[][]", &format!("{}<Item>{last}</Item>", "<Item>1 2</Item>".repeat(249)));
    let picture = |red: u8| png(4, 4, &[[red, 0, 0, 255]; 16]);
    scratch.write("shape.obj", TRIANGLE).write("list.xml", list(0)).write("flat.png", picture(0));
    scratch.project("/build:shape.obj\n/build:list.xml\n/processor:TextureProcessor\n/processorParam:GenerateMipmaps=True\n/build:flat.png");
    let viewer = Server::view(&scratch, ".");
    let Some(page) = Browser::open(&viewer) else { return };
    let expect_also_after_reload = |saved: &str, expression: &str, expected: Json| {
        page.expect(expression, expected.clone());
        page.expect_true(&format!("location.hash.includes('{saved}')"));
        page.navigate("refresh");
        page.expect(expression, expected);
    };
    for (width, number) in WIDTHS.into_iter().zip([1, 2]) {
        page.resize(width);
        page.show("flat.xnb");
        page.click("Mip 2: 1 × 1");
        page.click("R");
        scratch.write("flat.png", picture(number));
        let shown = "[one('[aria-label=Mipmap]').selectedIndex, middle('.stage canvas')]";
        expect_also_after_reload("channels", shown, json!([2, [number, number, number, 255]]));

        page.show("list.xnb");
        page.click("50 more…");
        page.click("249");
        page.evaluate("one('.stage').scrollTop = 3000").unwrap();
        page.expect_true("location.hash.includes('3000')");
        scratch.write("list.xml", list(number.into()));
        let shown = "[one('.stage').scrollTop, texts('.tree .leaf').at(-1)]";
        expect_also_after_reload("249", shown, json!([3000, format!("0{number}")]));

        scratch.write("shape.obj", TRIANGLE);
        page.show("shape.xnb");
        page.expect("fact('Triangles drawn')", json!("1"));
        page.click("Fit");
        page.click("Grid");
        let covered = "count('.stage canvas', () => true)";
        page.expect_true(&format!("{covered} > 1000 && count('.stage canvas', (red) => red < 70) === 0"));
        let before = page.evaluate(covered).unwrap();
        // The new triangle is out of sight, but makes the model a hundred times as wide.
        scratch.write("shape.obj", format!("{TRIANGLE}v 0 100 0\nv 1 100 0\nv 0 101 0\nf 4 5 6\n"));
        expect_also_after_reload("hasFloor", &format!("[fact('Triangles drawn'), {covered}]"), json!(["2", before]));
    }
}
