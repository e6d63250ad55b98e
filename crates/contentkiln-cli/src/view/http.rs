//! As much HTTP as a page on the same computer needs: one `GET` or `POST` for each connection.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

/// An address that allows editing starts with this, and has the secret up to the next slash. The page's own addresses
/// are relative, so each of its requests has the secret too.
pub(super) const BEFORE_SECRET: &str = "/edit-";

const LONGEST_HEAD: usize = 64 << 10;
const MAX_HEADERS: usize = 100;
const MAX_CONNECTIONS: usize = 128;
const PATIENCE: Duration = Duration::from_secs(10);
/// Data is decoded by recursion, as deep as the decoder allows.
const STACK_SIZE: usize = 16 << 20;

/// The page may load only its own files and cannot turn text into markup. Other sites may not embed any answer.
const SAFETY: &str = "\
Content-Security-Policy: default-src 'self'; media-src blob:; base-uri 'none'; form-action 'none'; \
frame-ancestors 'none'; require-trusted-types-for 'script'\r
Cross-Origin-Resource-Policy: same-origin\r
X-Content-Type-Options: nosniff\r
Referrer-Policy: same-origin\r
Cache-Control: no-store\r
";

pub(super) struct Request<'a> {
    pub(super) is_post: bool,
    pub(super) secret: Option<&'a str>,
    /// Whether the browser says that a page of this server sent it.
    pub(super) is_from_own_page: bool,
    pub(super) body_size: u64,
    /// Without the secret.
    pub(super) path: &'a str,
    query: &'a str,
}

impl Request<'_> {
    pub(super) fn parameter(&self, name: &str) -> Option<Cow<'_, str>> {
        form_urlencoded::parse(self.query.as_bytes()).find_map(|(key, value)| (key == name).then_some(value))
    }
}

pub(super) struct Response {
    status: &'static str,
    media_type: &'static str,
    body: Cow<'static, [u8]>,
}

impl Response {
    pub(super) fn ok(media_type: &'static str, body: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { status: "200 OK", media_type, body: body.into() }
    }

    pub(super) fn json(value: &serde_json::Value) -> Self {
        Self::ok("application/json", value.to_string().into_bytes())
    }

    /// An answer that is only a status, with its reason for people.
    pub(super) fn plain(status: &'static str, reason: impl Into<String>) -> Self {
        Self { status, media_type: "text/plain; charset=utf-8", body: reason.into().into_bytes().into() }
    }
}

/// It gets a request and its body.
type Handler<'a> = &'a (dyn Fn(&Request, &mut dyn Read) -> Response + Sync);

/// Answers for ever. Each connection has a thread, since browsers open some that they leave idle.
pub(super) fn serve(listener: &TcpListener, answer: Handler) {
    let open = AtomicUsize::new(0);
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            let place = Place::take(&open);
            _ = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || {
                _ = converse(stream, answer);
                drop(place);
            });
        }
    });
}

/// Counts one open connection.
struct Place<'a>(&'a AtomicUsize);

impl<'a> Place<'a> {
    fn take(open: &'a AtomicUsize) -> Self {
        while open.load(Ordering::Relaxed) >= MAX_CONNECTIONS {
            thread::sleep(Duration::from_millis(10));
        }
        open.fetch_add(1, Ordering::Relaxed);
        Self(open)
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

fn converse(mut stream: TcpStream, answer: Handler) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_nodelay(true)?;
    let (mut head, mut length) = (vec![0; LONGEST_HEAD], 0);
    let Response { status, media_type, body } = loop {
        match stream.read(&mut head[length..])? {
            0 => return Ok(()),
            count => length += count,
        }
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&head[..length]) {
            Ok(httparse::Status::Complete(end)) => {
                let body = head[end..length].chain(&stream);
                break admit(&request).map_or_else(|refusal| refusal, |it| answer(&it, &mut body.take(it.body_size)));
            }
            Ok(httparse::Status::Partial) if length < LONGEST_HEAD => {}
            Ok(httparse::Status::Partial) => break Response::plain("400 Bad Request", "the request is too long"),
            Err(cause) => break Response::plain("400 Bad Request", cause.to_string()),
        }
    };
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {length}\r\nConnection: close\r\n{SAFETY}\r\n"
    );
    stream.write_all(head.as_bytes())?;
    stream.write_all(&body)?;
    // Closing with input unread would reset the connection, and might lose the answer.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut stream.take(LONGEST_HEAD as u64), &mut io::sink()).map(drop)
}

/// Another site can point a name of its own at this computer, but then that name is in `Host`.
fn admit<'a>(request: &httparse::Request<'_, 'a>) -> Result<Request<'a>, Response> {
    let header = |name: &str| {
        let mut all = request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        all.next().filter(|_| all.next().is_none()).map(|only| String::from_utf8_lossy(only.value))
    };
    let Some(host) = header("host").filter(|host| is_this_computer(host)) else {
        return Err(Response::plain("403 Forbidden", "kiln view answers only at 127.0.0.1 and localhost"));
    };
    let (Some(method @ ("GET" | "POST")), Some(target)) = (request.method, request.path) else {
        return Err(Response::plain("501 Not Implemented", "kiln view answers only GET and POST"));
    };
    let body_size = header("content-length").and_then(|size| size.parse().ok());
    if method == "POST" && body_size.is_none() {
        return Err(Response::plain("411 Length Required", "a POST needs a Content-Length"));
    }
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let (secret, path) = match path.strip_prefix(BEFORE_SECRET).and_then(|rest| Some(rest.split_at(rest.find('/')?))) {
        Some((secret, rest)) => (Some(secret), rest),
        None => (None, path),
    };
    let is_from_own_page = header("origin").is_some_and(|origin| origin == format!("http://{host}"));
    Ok(Request { is_post: method == "POST", secret, is_from_own_page, body_size: body_size.unwrap_or(0), path, query })
}

/// Any port will do, since a tunnel may have changed it.
fn is_this_computer(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port.parse::<u16>().is_ok()
}
