//! The way to the editor, which both threads share.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use contentkiln_support::text::of_panic;
use lsp_server::{Message, Notification};
use serde_json::json;

pub(crate) struct Client<'a>(Mutex<&'a mut (dyn Write + Send)>);

impl<'a> Client<'a> {
    pub(crate) fn new(output: &'a mut (dyn Write + Send)) -> Self {
        Self(Mutex::new(output))
    }

    pub(crate) fn send(&self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn log_error(&self, message: &str) -> io::Result<()> {
        self.send(Notification::new("window/logMessage".into(), json!({ "type": 1, "message": message })))
    }
}

/// A fault of ours must cost one answer, and not the editor's whole session.
pub(crate) fn without_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| format!("kiln panicked: {}", of_panic(&*panic)))
}
