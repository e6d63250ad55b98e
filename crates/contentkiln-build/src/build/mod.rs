//! The build: plan the jobs, skip what is current, run the rest in parallel, and tidy up.

mod assets;
mod cache;
mod children;
mod collisions;
mod context;
mod dependency;
mod engine;
mod execute;
mod fallback;
mod generated;
pub(crate) mod host;
mod items;
mod legacy;
mod libraries;
mod options;
mod outputs;
mod plan;
mod record;
mod report;
mod rivals;
mod runtime;
mod schema_file;
mod session;
mod stale;
mod stamp;
mod store;
mod survey;
mod writer;

pub use assets::{AssetList, ListedAsset};
pub use children::AssetRequest;
pub use context::Context;
pub(crate) use engine::thread_pool;
pub use options::Options;
pub use report::{ItemReport, Outcome, Progress, Report};
pub(crate) use survey::{Entry, Link, Survey};
