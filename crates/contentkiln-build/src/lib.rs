//! Builds content projects into the `.xnb` files that MonoGame, FNA, XNA and Rust games load.
//!
//! ```no_run
//! use contentkiln_build::{Options, Pipeline, Project};
//!
//! let project = Project::open("Content/Content.mgcb")?;
//! let report = Pipeline::default().build(&project, &Options::default());
//! for diagnostic in report.diagnostics() {
//!     eprintln!("{diagnostic}");
//! }
//! # Ok::<(), contentkiln_build::Diagnostic>(())
//! ```
//!
//! A new kind of asset takes an [`Importer`] and perhaps a [`Processor`]. An [`AssetKind`] gives it an unpacked
//! form and a view.

mod aseprite;
pub mod audio;
mod build;
mod cargo;
mod check;
mod cursor;
mod data;
mod diagnostic;
pub mod diff;
mod effect;
mod extend;
pub mod files;
mod font;
mod game_project;
mod importers;
mod json;
pub mod kind;
mod level;
mod libraries;
mod markup;
pub mod model;
mod names;
mod packing;
mod project;
mod sprite_sheet;
mod stardew;
mod terrain;
mod terraria;
pub mod texture;
mod tile_data;
mod tile_map;
mod unpack;
pub mod vehicle;
mod video;

pub use build::{AssetList, AssetRequest, Context, ItemReport, ListedAsset, Options, Outcome, Progress, Report};
pub use check::Findings;
pub use diagnostic::{Diagnostic, Place, Result, Severity};
pub use extend::{Importer, NoSettings, Output, Pipeline, Processor, Xnb};
pub use kind::AssetKind;
pub use project::Project;
pub use unpack::{DataFormat, PackOptions, UnpackOptions};

/// Adds every asset kind that comes with the pipeline.
fn add_stock(pipeline: &mut Pipeline) {
    data::register(pipeline);
    texture::register(pipeline);
    font::register(pipeline);
    audio::register(pipeline);
    vehicle::register(pipeline);
    video::register(pipeline);
    model::register(pipeline);
    level::register(pipeline);
    terrain::register(pipeline);
    aseprite::register(pipeline);
    sprite_sheet::register(pipeline);
    tile_map::register(pipeline);
    effect::register(pipeline);
    stardew::register(pipeline);
    terraria::register(pipeline);
}
