//! `kiln view`: its server, and its page in a real browser.

#[path = "../common/mod.rs"]
mod common;

mod animation;
mod browser;
mod catalog;
mod editing;
mod effects;
mod flat;
mod guards;
mod page;
mod place;
mod refusals;
mod running;
mod truth;
