//! Editing a project in the page, and how the page shows what is refused.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener};

use serde_json::json;

use crate::browser::key::{CONTROL, DELETE, ENTER, RIGHT, SHIFT};
use crate::browser::{Browser, WIDTHS};
use crate::common::{Scratch, dot, png};
use crate::running::Server;

const ITEMS: &str = "# Ours.\r\n/build:art/one.png\r\n/build:art/two.png\r\n";

fn project() -> Scratch {
    let scratch = Scratch::new();
    let glass = png(8, 8, &[[200, 100, 0, 128]; 64]);
    scratch.write("art/one.png", &glass).write("art/two.png", &glass).write("spare.png", dot(1));
    scratch.write("map.xml", "<map/>").project(ITEMS);
    scratch
}

/// Drops a file on the page, as a file manager would.
fn drop_file(page: &Browser, name: &str, bytes: &[u8]) {
    let file = format!("new File([new Uint8Array({})], {})", json!(bytes), json!(name));
    let event = "new DragEvent('drop', { dataTransfer, bubbles: true })";
    let script = format!(
        "((dataTransfer) => (dataTransfer.items.add({file}), document.body.dispatchEvent({event})))(new DataTransfer())"
    );
    page.evaluate(&script).unwrap();
}

#[track_caller]
fn expect_done(page: &Browser, what: &str) {
    page.expect("one('#done').textContent", json!(what));
}

#[track_caller]
fn expect_refusal(page: &Browser, words: &str) {
    page.expect_true(&format!("isWhole('#refusals') && one('#refusals').textContent.includes({})", json!(words)));
    page.click("Dismiss");
}

#[test]
fn items_are_changed_added_and_removed_and_all_of_it_is_undone() {
    let scratch = project();
    let original = scratch.read("Content.mgcb");
    let viewer = Server::edit(&scratch, ".");
    let Some(page) = Browser::open(&viewer) else { return };
    for width in WIDTHS {
        page.resize(width);
        page.visit(&viewer.address());
        page.inspect("art/one");
        page.expect_readout(": 100 50 0 128");
        page.click_on("input[@name='PremultiplyAlpha']");
        page.expect_readout(": 200 100 0 128");
        page.expect_true("isWhole('[name=TextureFormat]') && isWhole('#undo')");

        page.inspect("art/one");
        page.press(&[SHIFT, RIGHT]);
        page.expect(
            "[one('#settings h2').textContent, one('[name=PremultiplyAlpha]').indeterminate]",
            json!(["2 items", true]),
        );
        let size = || scratch.read("bin/art/one.xnb").len() + scratch.read("bin/art/two.xnb").len();
        let before = size();
        page.click_on("select[@name='TextureFormat']/option[text()='Color16Bit']");
        page.expect("one('#settings .size').textContent", json!(format!("{} B, was {before} B", before - 2 * 64 * 2)));
        assert_eq!(size(), before - 2 * 64 * 2);

        page.inspect("art/two");
        page.expect("one('#settings h2').textContent", json!("Settings"));
        page.click_on("select[@name='Processor']/option[text()='TerrainProcessor']");
        page.expect("[fact('Columns'), !!one('[name=HeightScale]')]", json!(["8", true]));
        expect_refusal(&page, "TextureFormat=Color16Bit is dropped");
        page.expect_true("!texts('[name=Processor] option').includes('ModelImageProcessor')");

        // A dropped file goes beside the open asset's source.
        let name = format!("new{width}.png");
        drop_file(&page, &name, &dot(9));
        expect_done(&page, &format!("Added art/{name}"));
        assert_eq!(scratch.read(&format!("art/{name}")), dot(9));

        page.click_on("a[@title='Add files']");
        for file in ["map.xml", "spare.png"] {
            page.click_on(&format!("input[@name='{file}']"));
        }
        page.click("Add 2 files");
        page.expect_true("one('#count').textContent.startsWith('5 assets') && !one('[name=\"map.xml\"]')");
        assert!(["/copy:map.xml", "/build:spare.png"].iter().all(|line| scratch.text("Content.mgcb").contains(line)));

        page.inspect("art/one");
        page.press(&[DELETE]);
        page.expect_true("one('#count').textContent.startsWith('4 assets') && one('#inspector').hidden");
        assert!(scratch.path("art/one.png").exists() && !scratch.text("Content.mgcb").contains("one.png"));

        let edited = scratch.read("Content.mgcb");
        page.press(&[CONTROL, 'z']);
        expect_done(&page, "Undone: Removed art/one.png");
        page.click("Redo");
        expect_done(&page, "Redone: Removed art/one.png");
        assert_eq!(scratch.read("Content.mgcb"), edited);
        for _ in 0..6 {
            page.press(&[CONTROL, 'z']);
        }
        expect_done(&page, "Undone: Changed art/one.png");
        page.expect_true("one('#undo').disabled && one('#count').textContent.startsWith('2 assets')");
        assert_eq!(scratch.read("Content.mgcb"), original);
    }
}

/// The address of another site on this computer, whose page is empty.
fn other_site() -> String {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            std::thread::spawn(move || {
                _ = stream.read(&mut [0; 4096]);
                _ = stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 6\r\n\r\n<body>");
            });
        }
    });
    address
}

#[test]
fn each_refusal_is_shown_and_changes_nothing() {
    let scratch = project();
    let outside = Scratch::new();
    outside.write("far.png", dot(1)).write("More.mgcb", "/build:far.png;far.png\n");
    let items = format!("{ITEMS}/@:{}\r\n", outside.path("More.mgcb").display());
    let copy = project();
    let plain_viewer = Server::view(&copy, ".");
    let (viewer, other_site) = (Server::edit(&scratch, "."), other_site());
    let Some(page) = Browser::open(&viewer) else { return };
    for width in WIDTHS {
        page.resize(width);
        let (original, art) = (scratch.project(&items).read("Content.mgcb"), scratch.contents("art"));
        page.visit(&format!("http://127.0.0.1:{}/#/art/one.xnb", viewer.port));
        page.expect_view("art/one");
        page.expect_true("one('#settings').hidden && one('#history').hidden && !one('[href=\"#add\"]')");
        page.visit(&format!("http://127.0.0.1:{}/edit-0123/#/art/one.xnb", viewer.port));
        page.expect_true("one('#settings').textContent.includes('open the address') && !one('#settings select')");

        page.visit(&format!("http://127.0.0.1:{}{}/#/art/one.xnb", plain_viewer.port, viewer.prefix));
        page.expect_true("one('#settings').textContent.includes('unless it is given --edit')");

        page.load(&other_site);
        let form = json!({"method": "post", "action": format!("{}api/edit", viewer.address())});
        page.evaluate(&format!(
            "document.body.appendChild(Object.assign(document.createElement('form'), {form})).submit()"
        ))
        .unwrap();
        page.expect("document.body.textContent", json!("only the viewer's own page may edit"));

        page.visit(&format!("{}#add", viewer.address()));
        page.expect_true("!!one('[name=\"spare.png\"]')");
        page.type_over("label[@class='into']/input", "../outside");
        drop_file(&page, "new.png", &dot(9));
        expect_refusal(&page, "is not the name of a visible file in the project's folder");
        page.inspect("far");
        page.click("Remove");
        expect_refusal(&page, "outside the project's folder");
        assert_eq!(outside.text("More.mgcb"), "/build:far.png;far.png\n");
        page.inspect("art/one");
        drop_file(&page, "two.png", &dot(9));
        expect_refusal(&page, "art/two.png: another file has this name");
        page.type_over("input[@name='ColorKeyColor']", &format!("pink{ENTER}"));
        expect_refusal(&page, "ColorKeyColor cannot be `pink`");
        page.expect("one('[name=ColorKeyColor]').value", json!("255,0,255,255"));
        assert_eq!((scratch.read("Content.mgcb"), scratch.contents("art")), (original, art));

        // The page is kept from hearing of the change, as it is for a moment after any.
        let deaf = "(url, options) => url.startsWith('api/catalog') ? (window.isDeaf = true, new Promise(() => {})) : real(url, options)";
        page.evaluate(&format!("void ((real) => (window.fetch = {deaf}))(window.fetch)")).unwrap();
        page.expect_true("window.isDeaf");
        page.click_on("input[@name='MakeSquare']");
        expect_done(&page, "Changed art/one.png");
        let by_hand = scratch.edit("Content.mgcb", "# Ours.", "# Theirs.").read("Content.mgcb");
        page.click_on("input[@name='GenerateMipmaps']");
        expect_refusal(&page, "the project has changed on disk");
        page.expect("[one('[name=GenerateMipmaps]').checked, one('#undo').disabled]", json!([false, true]));
        assert_eq!(scratch.read("Content.mgcb"), by_hand);
    }
}
