//! What the server refuses of requests that would change a project.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};

use serde_json::{Value as Json, json};

use crate::common::{Scratch, dot};
use crate::running::{Answer, Server};

/// A project in `game`, which includes a list from beside it.
fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "game/Content.mgcb",
        "/outputDir:../bin\n/intermediateDir:../obj\n/build:one.png\n/@:../shared/more.mgcb\n",
    );
    scratch.write("game/one.png", dot(1)).write("game/art/spare.png", dot(2)).write("game/Old.contentproj", "");
    scratch.write("shared/more.mgcb", "/build:two.png;two.png\n").write("shared/two.png", dot(3));
    scratch
}

fn request(viewer: &Server, target: &str, body: &str) -> String {
    let (prefix, host, size) = (&viewer.prefix, format!("127.0.0.1:{}", viewer.port), body.len());
    format!(
        "POST {prefix}/api/{target} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\nContent-Length: {size}\r\n\r\n{body}"
    )
}

fn describe(viewer: &Server) -> Json {
    viewer.send(&request(viewer, "project", r#"{"assets": ["one.xnb"], "unlisted": true}"#)).json()
}

/// A request for the project as it is now.
fn current(viewer: &Server, target: &str, body: &str) -> String {
    request(viewer, &format!("{target}revision={}", describe(viewer)["revision"].as_str().unwrap()), body)
}

fn edit(viewer: &Server, edit: &Json) -> Answer {
    viewer.send(&current(viewer, "edit?", &edit.to_string()))
}

fn upload(viewer: &Server, name: &str, contents: &str) -> Answer {
    viewer.send(&current(viewer, &format!("upload?name={name}&"), contents))
}

fn removal(asset: &str) -> Json {
    json!({"action": "remove", "assets": [asset]})
}

#[test]
fn an_edit_needs_the_option_the_secret_the_origin_and_the_revision() {
    let scratch = project();
    let (before, viewer) = (scratch.contents("game"), Server::edit(&scratch, "game"));
    let good = current(&viewer, "edit?", &removal("one.xnb").to_string());
    let (other, origin) = (Server::edit(&scratch, "game"), format!("Origin: http://127.0.0.1:{}\r\n", viewer.port));
    let faults = [
        (&viewer.prefix[..], "", 403),
        (&viewer.prefix, &other.prefix, 403),
        (&viewer.prefix, &viewer.prefix[..20], 403),
        (&origin, "", 403),
        (&origin, "Origin: null\r\n", 403),
        (&origin, &format!("Origin: http://127.0.0.1:{}\r\n", other.port), 403),
        ("POST", "GET", 404),
        ("Content-Length", "Other", 411),
        ("revision=", "revision=0", 409),
        ("remove", "delete", 422),
    ];
    for (right, wrong, status) in faults {
        assert_eq!(viewer.send(&good.replacen(right, wrong, 1)).status, status, "{wrong} for {right}");
    }
    assert_eq!(Server::view(&scratch, "game").send(&good).status, 501);
    assert!(!viewer.get("/api/catalog").text().contains(&viewer.prefix["/edit-".len()..]));
    assert_eq!(scratch.contents("game"), before);

    assert_eq!(viewer.send(&good).json()["done"], "Removed one.png");
    let by_hand = scratch.edit("game/Content.mgcb", "../obj", "../obj/").read("game/Content.mgcb");
    assert_eq!(edit(&viewer, &json!({"action": "undo"})).status, 409);
    assert_eq!(scratch.read("game/Content.mgcb"), by_hand);
}

#[test]
fn nothing_outside_the_folder_is_touched_and_no_source_is_replaced() {
    let scratch = project();
    #[cfg(unix)]
    for (link, target) in [("away", "../shared"), ("dangling.png", "../shared/new.png")] {
        std::os::unix::fs::symlink(target, scratch.path("game").join(link)).unwrap();
    }
    let viewer = Server::edit(&scratch, "game");
    let state = || (scratch.contents("shared"), scratch.read("game/Content.mgcb"), scratch.read("game/one.png"));
    let before = state();
    assert_eq!(describe(&viewer)["unlisted"], json!(["art/spare.png"]));
    let absolute = scratch.path("shared/new.png").display().to_string().replace(' ', "%20");
    let mut names =
        vec!["../shared/new.png", "..%5Cshared%5Cnew.png", &absolute, ".git/config", "", "one.png", "art", "b.MGCB"];
    if cfg!(unix) {
        names.extend(["away/new.png", "away/deeper/new.png", "dangling.png"]);
    }
    for name in names {
        assert_eq!(upload(&viewer, name, "new").status, 422, "{name}");
    }
    let added =
        edit(&viewer, &json!({"action": "add", "files": ["../shared/more.mgcb", "away/two.png"], "copy": true})).json();
    assert_eq!((&added["done"], added["problems"].as_array().unwrap().len()), (&Json::Null, 2), "{added}");
    assert!(edit(&viewer, &removal("two.xnb")).text().contains("outside the project's folder"));

    // The sender ends in the middle of its file.
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, viewer.port)).unwrap();
    stream
        .write_all(current(&viewer, "upload?name=new/half.txt&", "two halves").trim_end_matches("halves").as_bytes())
        .unwrap();
    stream.shutdown(Shutdown::Write).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.contains("only a part") && !scratch.path("game/new").exists(), "{answer}");
    assert_eq!(state(), before);

    // A file that comes from the folder itself is not stored twice.
    assert_eq!(upload(&viewer, "deep/er/notes.txt", "same").json(), "deep/er/notes.txt");
    assert_eq!(upload(&viewer, "notes.txt", "same").json(), "deep/er/notes.txt");
    assert_eq!(upload(&viewer, "notes.txt", "other").json(), "notes.txt");
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing_and_leaves_nothing() {
    let scratch = project();
    scratch.edit("game/Content.mgcb", "/build", &format!("{}/build", "# A long project.\n".repeat(1000)));
    let before = scratch.contents("game");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 8; exec "$0" view game --edit"#, env!("CARGO_BIN_EXE_kiln")]);
    let viewer = Server::start(shell.current_dir(scratch.path("")), "http://127.0.0.1:");
    for answer in [edit(&viewer, &removal("one.xnb")), upload(&viewer, "big.txt", &"big ".repeat(50_000))] {
        assert!(answer.status == 422 && answer.text().contains("cannot write"), "{}", answer.text());
    }
    assert_eq!((scratch.contents("game"), &describe(&viewer)["undo"]), (before, &Json::Null));
}

#[test]
fn a_form_shows_a_wrong_value_as_it_is_written_and_can_mend_it() {
    let scratch = Scratch::new();
    scratch
        .write("one.png", dot(1))
        .project("/processor:TextureProcessor\n/processorParam:TextureFormat=Tiny\n/build:one.png");
    let viewer = Server::edit(&scratch, ".");
    let has = |value: &str| {
        describe(&viewer)["items"][0]["values"].as_array().unwrap().contains(&json!(["TextureFormat", value]))
    };
    assert!(has("Tiny"));
    let set =
        json!({"action": "set", "assets": ["one.xnb"], "processor": null, "parameters": [["TextureFormat", "color"]]});
    assert_eq!(edit(&viewer, &set).json()["done"], "Changed one.png");
    assert!(has("Color"));
}

#[test]
fn an_edit_leaves_the_other_items_of_its_file_alone() {
    let scratch = Scratch::new();
    let listings = ["/build:one.png;small\n", "/build:one.png;large\n", "/copy:one.png\n"];
    scratch.write("one.png", dot(1)).write("Content.mgcb", format!("/outputDir:bin\n{}", listings.concat()));
    let viewer = Server::edit(&scratch, ".");
    let set = json!({"action": "set", "assets": ["large.xnb"], "parameters": [["MakeSquare", "True"]]});
    edit(&viewer, &set).json();
    let [small, large, _] = listings;
    assert!(scratch.text("Content.mgcb").contains(&format!("bin\n{small}/processorParam:MakeSquare=True\n{large}")));
    for asset in ["large.xnb", "one.png"] {
        assert_eq!(edit(&viewer, &removal(asset)).json()["problems"], json!([]));
    }
    assert_eq!(scratch.text("Content.mgcb"), format!("/outputDir:bin\n{small}"));
}

#[test]
fn only_a_mgcb_project_can_be_edited() {
    let scratch = Scratch::new();
    scratch.write("art/one.png", dot(1)).write("old/Content.contentproj", "<Project/>");
    scratch.kiln("view art --edit").expect(1, &["has no project", "kiln init"]);
    scratch.kiln("view old --edit").expect(1, &["not edited"]);
    scratch.kiln("view art/one.png --edit").expect(1, &["is not a project"]);
}
