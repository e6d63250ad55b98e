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

/// Half of a large screen, and a laptop's.
pub(crate) const WIDTHS: [u32; 2] = [900, 1280];

/// WebDriver's codes for keys.
pub(crate) mod key {
    pub(crate) const TAB: char = '\u{E004}';
    pub(crate) const ENTER: char = '\u{E007}';
    pub(crate) const SHIFT: char = '\u{E008}';
    pub(crate) const CONTROL: char = '\u{E009}';
    pub(crate) const ESCAPE: char = '\u{E00C}';
    pub(crate) const END: char = '\u{E010}';
    pub(crate) const RIGHT: char = '\u{E014}';
    pub(crate) const DOWN: char = '\u{E015}';
    pub(crate) const DELETE: char = '\u{E017}';
}

/// What the expressions of tests may use.
const PRELUDE: &str = "
const one = (selector) => document.querySelector(selector);
const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
const isWhole = (selector) => {
  const element = one(selector), { left, top, right, bottom } = element.getBoundingClientRect();
  const isInWindow = left >= 0 && top >= 0 && right > left && right <= innerWidth && bottom <= innerHeight;
  return isInWindow && element.scrollWidth <= element.clientWidth;
};
const fact = (name) => [...document.querySelectorAll('dt')].find((it) => it.textContent === name).nextSibling.textContent;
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
        browser.visit(&viewer.address());
        Some(browser)
    }

    /// Loads the viewer afresh, and waits for its catalog.
    pub(crate) fn visit(&self, address: &str) {
        self.load("about:blank");
        self.load(address);
        self.expect("one('#status').className", json!("live"));
    }

    pub(crate) fn load(&self, address: &str) {
        self.post("/url", json!({"url": address})).unwrap();
    }

    pub(crate) fn resize(&self, width: u32) {
        let size = json!({"width": width, "height": 720, "deviceScaleFactor": 1, "mobile": false});
        self.post("/goog/cdp/execute", json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": size})).unwrap();
    }

    /// Presses the browser's `back` or `refresh`.
    pub(crate) fn navigate(&self, button: &str) {
        self.post(&format!("/{button}"), json!({})).unwrap();
    }

    /// Holds the keys down together, wherever the focus is.
    pub(crate) fn press(&self, keys: &[char]) {
        let actions =
            ["keyDown", "keyUp"].iter().flat_map(|way| keys.iter().map(move |key| json!({"type": way, "value": key})));
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": actions.collect::<Json>()}]}),
        )
        .unwrap();
    }

    /// Expects this to be read out, whole, with the pointer in the middle of the view.
    #[track_caller]
    pub(crate) fn expect_readout(&self, ending: &str) {
        let readout = format!(
            "one('.readout').value.endsWith({}) && isWhole('.readout') || one('.readout').value",
            json!(ending)
        );
        eventually(|| {
            let canvas = self.post("/element", json!({"using": "css selector", "value": ".stage canvas"}))?;
            let moves = [2, 1].map(|x| json!({"type": "pointerMove", "origin": canvas, "x": x, "y": 1}));
            self.post("/actions", json!({"actions": [{"type": "pointer", "id": "mouse", "actions": moves}]}))?;
            let value = self.evaluate(&readout)?;
            if value == true { Ok(()) } else { Err(format!("the readout is {value}")) }
        });
    }

    /// Opens an asset by its address, and waits for its view.
    #[track_caller]
    pub(crate) fn show(&self, name: &str) {
        self.evaluate(&format!("location.hash = '#/{name}'")).unwrap();
        self.expect_view(name.trim_end_matches(".xnb"));
    }

    #[track_caller]
    pub(crate) fn expect_view(&self, title: &str) {
        self.expect("one('#inspector').ariaBusy === 'false' && one('h1').textContent", json!(title));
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

    /// Clicks the first element that matches this step of XPath.
    #[track_caller]
    pub(crate) fn click_on(&self, step: &str) {
        self.act(&format!("//{step}"), "click", &json!({}));
    }

    /// Types over the text in a control, as a user does, with no change in between.
    #[track_caller]
    pub(crate) fn type_over(&self, step: &str, text: &str) {
        self.act(&format!("//{step}"), "value", &json!({"text": format!("{}a\u{E000}{text}", key::CONTROL)}));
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
