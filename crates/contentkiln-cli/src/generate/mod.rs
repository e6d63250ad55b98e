//! `kiln generate`.

#[allow(dead_code)] // Until the generators are here.
mod output;

use clap::Subcommand;
use contentkiln_pipeline::Pipeline;

use crate::Status;

#[derive(Subcommand)]
pub(crate) enum Generate {}

pub(crate) fn run(_pipeline: &mut Pipeline, command: &Generate) -> Status {
    match *command {}
}
