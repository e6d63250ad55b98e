//! `kiln build`, `clean` and `watch`, and MGCB's command line.

mod cache;
#[path = "../common/mod.rs"]
mod common;
mod content_builder;
mod contentproj;
mod edit;
mod errors;
mod fallback;
mod grammar;
mod incremental;
mod libraries;
mod limits;
mod names;
mod notations;
mod ownership;
mod real_projects;
mod scheduling;
mod sources;
mod watch;
mod windows;
