//! The page's own files, which are part of the binary.

use super::http::Response;

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_bytes!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &[u8])] = embed![
    "index.html",
    "icon.svg",
    "layout.css",
    "views.css",
    "editing.css",
    "address.js",
    "api.js",
    "dom.js",
    "format.js",
    "grid.js",
    "inspector.js",
    "kinds.js",
    "main.js",
    "problems.js",
    "sidebar.js",
    "status.js",
    "thumbnails.js",
    "draw/board.js",
    "draw/clock.js",
    "draw/orbit.js",
    "draw/pixels.js",
    "draw/pose.js",
    "draw/renderer.js",
    "draw/shading.js",
    "draw/sprites.js",
    "editing/adding.js",
    "editing/project.js",
    "editing/settings.js",
    "views/effect.js",
    "views/font.js",
    "views/image.js",
    "views/media.js",
    "views/mesh.js",
    "views/playback.js",
    "views/scene.js",
    "views/sheet.js",
    "views/text.js",
    "views/tree.js",
];

pub(super) fn file(path: &str) -> Option<Response> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let &(name, contents) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let media_type = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Response::ok(media_type, contents))
}
