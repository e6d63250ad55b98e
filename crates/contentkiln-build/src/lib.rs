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
//!
//! Data in XML, JSON and RON is always built. Each other kind of asset is a feature: `texture`, `font`, `audio`,
//! `video`, `model`, `effect`, `level`, `terrain`, `sprite-sheet`, `tile-map` and `vehicle`. `libraries` stands in for
//! C# libraries' tools, `unpack` adds unpacking, packing and comparing, and `all` is all of these. `vorbis` and `fbx`
//! need a C compiler. The crate `contentkiln-pipeline` is this one with `all`.

#![cfg_attr(not(feature = "all"), allow(unused, unreachable_pub, reason = "kinds share their helpers"))]

#[cfg(feature = "sprite-sheet")]
mod aseprite;
#[cfg(feature = "audio")]
pub mod audio;
mod build;
mod cargo;
mod check;
mod cursor;
mod data;
mod diagnostic;
#[cfg(feature = "unpack")]
pub mod diff;
pub mod editor;
#[cfg(feature = "effect")]
mod effect;
mod extend;
pub mod files;
#[cfg(feature = "font")]
mod font;
mod game_project;
mod importers;
mod json;
pub mod kind;
#[cfg(feature = "level")]
mod level;
mod libraries;
mod markup;
#[cfg(feature = "model")]
pub mod model;
mod names;
mod packing;
mod project;
mod project_editor;
#[cfg(feature = "sprite-sheet")]
mod sprite_sheet;
#[cfg(feature = "unpack")]
mod stardew;
mod stock;
#[cfg(feature = "terrain")]
mod terrain;
#[cfg(feature = "unpack")]
mod terraria;
pub mod texture;
#[cfg(feature = "tile-map")]
mod tile_data;
#[cfg(feature = "tile-map")]
mod tile_map;
mod unpack;
#[cfg(feature = "vehicle")]
pub mod vehicle;
#[cfg(feature = "video")]
mod video;

pub use build::{AssetList, AssetRequest, Context, ItemReport, ListedAsset, Options, Outcome, Progress, Report};
pub use check::Findings;
pub use diagnostic::{Diagnostic, Place, Result, Severity};
pub use extend::{Importer, NoSettings, Output, ParameterInfo, Pipeline, Processor, ProcessorInfo, Xnb};
pub use kind::AssetKind;
pub use project::Project;
pub use project_editor::{ItemInfo, ItemSettings, ProjectEditor, ProjectSnapshot};
#[cfg(feature = "unpack")]
pub use unpack::{DataFormat, PackOptions, UnpackOptions};
