//! What the server refuses.

use std::net::{Ipv4Addr, TcpListener, TcpStream};

use contentkiln::assets::Song;

use crate::common::Scratch;
use crate::running::{Server, texture};

const SECRET: &str = "for nobody's eyes";

/// A viewer of `content`, beside which lie files that it must not give away.
fn viewer_beside_secrets(prepare: impl FnOnce(&Scratch)) -> (Scratch, Server) {
    let scratch = Scratch::new();
    scratch.write("content/red.xnb", texture(1, [255, 0, 0, 255])).write("content/sub/notes.txt", "for all");
    for name in ["secret.txt", "secret.ogg", "content/.hidden", "content-private/secret.txt"] {
        scratch.write(name, SECRET);
    }
    prepare(&scratch);
    let viewer = Server::view(&scratch, "content");
    viewer.catalog();
    (scratch, viewer)
}

#[test]
fn only_this_computers_names_are_answered() {
    let (_scratch, viewer) = viewer_beside_secrets(|_| {});
    let port = viewer.port;
    for target in ["/", "/api/catalog", "/api/preview?name=sub/notes.txt"] {
        let status = |headers: &str| viewer.send(&format!("GET {target} HTTP/1.1\r\n{headers}\r\n")).status;
        for host in [format!("127.0.0.1:{port}"), format!("LocalHost:{port}"), "localhost".to_owned()] {
            assert_eq!(status(&format!("Host: {host}\r\n")), 200, "{host}");
        }
        for host in ["other.test", "localhost.other.test", "127.0.0.1.other.test", "localhost:1@other.test", ""] {
            assert_eq!(status(&format!("Host: {host}\r\n")), 403, "{host}");
            assert_eq!(status(&format!("Host: {host}:{port}\r\n")), 403, "{host}");
        }
        assert_eq!(status(""), 403);
        assert_eq!(status("Host: localhost\r\nHost: other.test\r\n"), 403);
    }
    let head = viewer.get("/api/catalog").head;
    assert!(head.contains("Cross-Origin-Resource-Policy: same-origin") && !head.contains("Access-Control"), "{head}");
}

#[test]
fn no_path_leaves_the_folder() {
    let (scratch, viewer) = viewer_beside_secrets(|_| {});
    assert_eq!(viewer.get("/api/preview?name=sub%2Fnotes.txt").json()["text"], "for all");
    let absolute = scratch.path("secret.txt").display().to_string().replace(' ', "%20");
    let ways_out = [
        "../secret.txt",
        "../secret.ogg",
        "sub/../../secret.txt",
        "..%2Fsecret.txt",
        "%2e%2e%2fsecret.txt",
        "..%5Csecret.txt",
        "../content-private/secret.txt",
        "red.xnb%00",
        ".hidden",
        &absolute,
    ];
    let starts = ["/", "/views/", "/api/preview?name=", "/api/media?name=", "/api/facts?name=", "/api/pixels?name="];
    for (start, path) in starts.iter().flat_map(|start| ways_out.map(|path| (start, path))) {
        assert_eq!(viewer.get(&format!("{start}{path}")).status, 404, "{start}{path}");
    }
}

#[test]
fn a_song_cannot_name_a_file_outside() {
    let files = ["tune.ogg", "../secret.ogg", "..\\secret.ogg", ".hidden"];
    let (_scratch, viewer) = viewer_beside_secrets(|scratch| {
        let absolute = scratch.path("secret.ogg").display().to_string();
        for (index, file) in files.map(str::to_owned).into_iter().chain([absolute]).enumerate() {
            let song = contentkiln::xnb::to_bytes(&Song { file, duration_ms: 1 }).unwrap();
            scratch.write(&format!("content/{index}.xnb"), song).write("content/Tune.ogg", "la la");
        }
    });
    assert_eq!(viewer.get("/api/media?name=0.xnb").text(), "la la");
    for index in 1..=files.len() {
        let answer = viewer.get(&format!("/api/media?name={index}.xnb"));
        assert_eq!((answer.status, answer.text().contains(SECRET)), (422, false), "{index}");
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_within_the_folder() {
    let (_scratch, viewer) = viewer_beside_secrets(|scratch| {
        for (link, target) in [("out.txt", "../secret.txt"), ("away", "../content-private"), ("same.xnb", "red.xnb")] {
            std::os::unix::fs::symlink(target, scratch.path("content").join(link)).unwrap();
        }
    });
    let catalog = viewer.catalog();
    assert_eq!(crate::running::each(&catalog, "name"), ["red.xnb", "same.xnb", "sub/notes.txt"]);
    assert_eq!(catalog["problems"][1]["message"], "out.txt is not shown, since it leads outside the folder");
    for name in ["out.txt", "away/secret.txt"] {
        assert_eq!(viewer.get(&format!("/api/preview?name={name}")).status, 404);
    }
}

#[test]
fn bad_requests_are_refused_and_the_server_goes_on() {
    let (_scratch, viewer) = viewer_beside_secrets(|scratch| _ = scratch.write("content/page.html", "<script>"));
    let _idle = TcpStream::connect((Ipv4Addr::LOCALHOST, viewer.port)).unwrap();
    assert_eq!(viewer.send("\0nonsense\r\n\r\n").status, 400);
    assert_eq!(viewer.get(&"/long".repeat(14_000)).status, 400);
    assert_eq!(viewer.send("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n").status, 501);
    for query in ["level=1", "level=4294967295", "level=-1", "fit=x"] {
        assert_eq!(viewer.get(&format!("/api/pixels?name=red.xnb&{query}")).status, 422, "{query}");
    }
    assert_eq!(viewer.get("/api/geometry?name=red.xnb").status, 422);
    assert_eq!(viewer.get("/api/media?name=page.html").status, 422);
    assert_eq!(viewer.get("/api/pixels?name=red.xnb&fit=0").status, 200);
}

#[test]
fn a_missing_path_or_a_port_in_use_is_an_error() {
    let scratch = Scratch::new();
    scratch.kiln("view nowhere").expect(1, &["nowhere not found"]);
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port();
    scratch.kiln(&format!("view --port {port}")).expect(1, &[&format!("cannot listen on port {port}")]);
}
