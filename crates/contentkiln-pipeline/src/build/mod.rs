//! The build: plan the jobs, skip what is current, run the rest in parallel, and tidy up.

mod cache;
mod children;
mod context;
mod dependency;
mod engine;
mod execute;
mod fallback;
mod items;
mod options;
mod outputs;
mod plan;
mod report;
mod session;
mod state;

pub use children::AssetRequest;
pub use context::Context;
pub(crate) use engine::thread_pool;
pub use options::Options;
pub use report::{ItemReport, Outcome, Progress, Report};
