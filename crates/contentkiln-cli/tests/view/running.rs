//! A running `kiln view`, and a client that sends exactly what it is told to.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use crate::common::Scratch;

const PATIENCE: Duration = Duration::from_secs(120);

/// Asks until there is an answer. The last refusal explains a failure.
#[track_caller]
pub(crate) fn eventually<T>(mut ask: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match ask() {
            Ok(answer) => return answer,
            Err(refusal) => assert!(start.elapsed() < PATIENCE, "{refusal}"),
        }
        thread::sleep(Duration::from_millis(50));
    }
}

pub(crate) struct Answer {
    pub(crate) status: u16,
    pub(crate) head: String,
    pub(crate) body: Vec<u8>,
}

impl Answer {
    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Json {
        assert_eq!(self.status, 200, "{}", self.text());
        serde_json::from_slice(&self.body).unwrap()
    }
}

/// A process that listens on this computer, and ends with the test.
pub(crate) struct Server {
    process: Child,
    pub(crate) port: u16,
    /// What follows the port in its address, without the last slash.
    pub(crate) prefix: String,
}

impl Server {
    /// Starts `command`, which must print its port after `announcement`.
    pub(crate) fn start(command: &mut Command, announcement: &str) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let mut lines = output.by_ref().lines().map(Result::unwrap);
        let rest =
            lines.find_map(|line| Some(line.split_once(announcement)?.1.to_owned())).expect("a port is announced");
        let rest = rest.trim_end_matches(['/', '.']);
        let (port, prefix) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        Self { process, port: port.parse().unwrap(), prefix: prefix.to_owned() }
    }

    pub(crate) fn view(scratch: &Scratch, path: &str) -> Self {
        Self::start(&mut scratch.command(&["view", path]), "http://127.0.0.1:")
    }

    pub(crate) fn edit(scratch: &Scratch, path: &str) -> Self {
        Self::start(&mut scratch.command(&["view", path, "--edit"]), "http://127.0.0.1:")
    }

    pub(crate) fn address(&self) -> String {
        format!("http://127.0.0.1:{}{}/", self.port, self.prefix)
    }

    pub(crate) fn try_send(&self, request: &str) -> io::Result<Answer> {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.write_all(request.as_bytes())?;
        let (mut input, mut head) = (BufReader::new(stream), String::new());
        while input.read_line(&mut head)? > "\r\n".len() {}
        let number_after = |mark: &str| {
            let lower = head.to_lowercase();
            let number = lower.split_once(mark).and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
            number.ok_or_else(|| io::Error::other(format!("no `{mark}` in `{head}`")))
        };
        let (status, length): (usize, usize) = (number_after("http/1.1")?, number_after("content-length:")?);
        let mut body = vec![0; length];
        input.read_exact(&mut body)?;
        Ok(Answer { status: status as u16, head, body })
    }

    pub(crate) fn send(&self, request: &str) -> Answer {
        self.try_send(request).unwrap()
    }

    pub(crate) fn get(&self, target: &str) -> Answer {
        self.send(&format!("GET {target} HTTP/1.1\r\nHost: 127.0.0.1:{}\r\n\r\n", self.port))
    }

    /// The catalog, once it is complete and `is_awaited`.
    #[track_caller]
    pub(crate) fn catalog_when(&self, is_awaited: impl Fn(&Json) -> bool) -> Json {
        eventually(|| match self.get("/api/catalog").json()["contents"].take() {
            catalog if catalog["isBusy"] == false && is_awaited(&catalog) => Ok(catalog),
            catalog => Err(catalog.to_string()),
        })
    }

    pub(crate) fn catalog(&self) -> Json {
        self.catalog_when(|_| true)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// One member of each of a catalog's assets.
pub(crate) fn each<'a>(catalog: &'a Json, member: &str) -> Vec<&'a str> {
    catalog["assets"].as_array().unwrap().iter().map(|asset| asset[member].as_str().unwrap()).collect()
}

/// A built texture of one colour.
pub(crate) fn texture(side: u32, colour: [u8; 4]) -> Vec<u8> {
    let texture = contentkiln::assets::Texture2D::from_rgba8(side, side, colour.repeat((side * side) as usize));
    contentkiln::xnb::to_bytes(&texture).unwrap()
}

/// A built level that names these textures.
pub(crate) fn level(textures: &[&str]) -> Vec<u8> {
    let mut level = contentkiln::assets::Level::default();
    level.textures = textures.iter().map(|&name| name.to_owned()).collect();
    contentkiln::xnb::to_bytes(&level).unwrap()
}
