//! A constant for each asset in `content/`, from `build.rs`.

use crate::tuning::Tuning;

include!(concat!(env!("OUT_DIR"), "/assets.rs"));
