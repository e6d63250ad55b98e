//! Drives Chromium through ChromeDriver.

use std::process::Command;

use serde_json::{Value as Json, json};

use crate::running::{Server, eventually};

const FLAGS: &[&str] = &[
    "--headless",
    "--window-size=1400,900",
    "--disable-gpu",
    // WebGL with no graphics card.
    "--enable-unsafe-swiftshader",
    "--disable-dev-shm-usage",
    "--mute-audio",
    "--no-first-run",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    // The page must need no network.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/// What the expressions of tests may use.
const PRELUDE: &str = "
const one = (selector) => document.querySelector(selector);
const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
const middle = (selector) => {
  const canvas = one(selector);
  return [...canvas.getContext('2d').getImageData(canvas.width >> 1, canvas.height >> 1, 1, 1).data];
};
const count = (selector, isWanted) => {
  const canvas = one(selector), { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  let found = 0;
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] > 128 && isWanted(data[at], data[at + 1], data[at + 2])) found++;
  return found;
};";

pub(crate) struct Browser {
    driver: Server,
    session: String,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// `None` if there is no browser to test with.
    pub(crate) fn open(viewer: &Server) -> Option<Self> {
        if !test_support::has_program("chromedriver") {
            return None;
        }
        let driver = Server::start(Command::new("chromedriver").arg("--port=0"), "successfully on port ");
        let profile = tempfile::tempdir().unwrap();
        let mut flags: Vec<_> = FLAGS.iter().map(|&flag| flag.to_owned()).collect();
        flags.push(format!("--user-data-dir={}", profile.path().display()));
        // Chromium will not start as root with its sandbox.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata().unwrap()) == 0 {
            flags.push("--no-sandbox".to_owned());
        }
        let mut browser = Self { driver, session: "/session".to_owned(), _profile: profile };
        let wanted = json!({"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}})).unwrap();
        browser.session = format!("/session/{}", session["sessionId"].as_str().unwrap());
        browser.post("/url", json!({"url": format!("http://127.0.0.1:{}/", viewer.port)})).unwrap();
        browser.expect("one('#status').className", json!("live"));
        Some(browser)
    }

    fn request(&self, method: &str, path: &str, body: &str) -> String {
        let (session, port, length) = (&self.session, self.driver.port, body.len());
        format!("{method} {session}{path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Length: {length}\r\n\r\n{body}")
    }

    fn post(&self, path: &str, body: Json) -> Result<Json, String> {
        let answer = self.driver.send(&self.request("POST", path, &body.to_string()));
        if answer.status == 200 { Ok(answer.json()["value"].take()) } else { Err(answer.text()) }
    }

    pub(crate) fn evaluate(&self, expression: &str) -> Result<Json, String> {
        self.post("/execute/sync", json!({"script": format!("{PRELUDE} return {expression};"), "args": []}))
    }

    /// Waits for an expression to have this value.
    #[track_caller]
    pub(crate) fn expect(&self, expression: &str, expected: Json) {
        eventually(|| match self.evaluate(expression)? {
            value if value == expected => Ok(()),
            value => Err(format!("`{expression}` is {value}, not {expected}")),
        });
    }

    #[track_caller]
    pub(crate) fn expect_true(&self, expression: &str) {
        self.expect(expression, json!(true));
    }

    #[track_caller]
    fn act(&self, xpath: &str, action: &str, body: &Json) {
        eventually(|| {
            let element = self.post("/element", json!({"using": "xpath", "value": xpath}))?;
            let id = element.as_object().and_then(|element| element.values().next()?.as_str()).unwrap();
            self.post(&format!("/element/{id}/{action}"), body.clone())
        });
    }

    /// Clicks the first thing that has this text.
    #[track_caller]
    pub(crate) fn click(&self, text: &str) {
        self.act(&format!("//body//*[text()='{text}']"), "click", &json!({}));
    }

    /// Types into the first element of a kind, in place of what it held.
    #[track_caller]
    pub(crate) fn type_in(&self, tag: &str, text: &str) {
        self.act(&format!("//{tag}"), "clear", &json!({}));
        self.act(&format!("//{tag}"), "value", &json!({"text": text}));
    }

    /// Clicks an asset's card, and waits for its view.
    #[track_caller]
    pub(crate) fn inspect(&self, name: &str) {
        self.act(&format!("//a[@class='card' and starts-with(@title, '{name}')]"), "click", &json!({}));
        self.expect_true(&format!("one('h1').textContent.startsWith({}) && !!one('.about')", json!(name)));
    }

    /// Uncaught exceptions, failed requests and whatever the page's policy blocked.
    #[track_caller]
    pub(crate) fn expect_no_errors(&self) {
        assert_eq!(self.post("/se/log", json!({"type": "browser"})).unwrap(), json!([]));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.driver.try_send(&self.request("DELETE", "", ""));
    }
}
