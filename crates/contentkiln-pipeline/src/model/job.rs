//! What the steps of processing one model share.

use std::fmt::Display;

use contentkiln::text::clip;

use super::settings::ModelSettings;
use crate::{Context, Diagnostic};

pub(super) struct Job<'a, 'c> {
    pub(super) settings: &'a ModelSettings,
    pub(super) context: &'a mut Context<'c>,
    /// Whether to build what MGCB builds even where that is wrong, since a game may depend on it.
    pub(super) follows_mgcb: bool,
}

impl Job<'_, '_> {
    pub(super) fn warn(&mut self, node: &str, problem: impl Display) {
        self.context.report(fault(node, problem).into_warning());
    }

    /// Says that something is lost because MGCB loses it.
    pub(super) fn warn_as_in_mgcb(&mut self, loss: impl Display) {
        let warning = Diagnostic::warning(format!("{loss}, as in MGCB"));
        self.context.report(warning.with_hint("`/processorParam:XnaCompatible=True` puts that right"));
    }
}

pub(super) fn fault(node: &str, problem: impl Display) -> Diagnostic {
    Diagnostic::error(format!("in `{}`: {problem}", clip(node)))
}
