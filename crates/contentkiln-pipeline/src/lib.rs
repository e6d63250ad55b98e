//! Builds content projects into the `.xnb` files that MonoGame, FNA, XNA and Rust games load.
//!
//! ```no_run
//! use contentkiln_pipeline::{Options, Pipeline, Project};
//!
//! let project = Project::open("Content/Content.mgcb")?;
//! let report = Pipeline::default().build(&project, &Options::default());
//! for diagnostic in report.diagnostics() {
//!     eprintln!("{diagnostic}");
//! }
//! # Ok::<(), contentkiln_pipeline::Diagnostic>(())
//! ```
//!
//! A new kind of asset takes an [`Importer`] and perhaps a [`Processor`]. An [`AssetKind`] gives it an unpacked
//! form and a view.
pub use contentkiln_build::*;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/animation.md")]
struct AnimationManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/cargo.md")]
struct CargoManual;
