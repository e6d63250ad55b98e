//! What the steps of processing one model share.

use std::fmt::Display;

use contentkiln_support::text::clip;

use super::settings::ModelSettings;
use super::warning::Warnings;
use crate::{Context, Diagnostic};

pub(super) struct Job<'a, 'c> {
    pub(super) settings: &'a ModelSettings,
    pub(super) context: &'a mut Context<'c>,
    /// Whether to build what MGCB builds even where that is wrong, since a game may depend on it.
    pub(super) follows_mgcb: bool,
    pub(super) warnings: Warnings,
}

pub(super) fn fault(node: &str, problem: impl Display) -> Diagnostic {
    Diagnostic::error(format!("in `{}`: {problem}", clip(node)))
}
