//! The version of a framework.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result, text};

/// A framework's version as its package has it. A prerelease counts as the release that it leads to.
///
/// ```
/// use contentkiln::xnb::RuntimeVersion;
///
/// let old: RuntimeVersion = "3.8.0.1641".parse()?;
/// assert!(old < "3.8.1".parse()?);
/// assert_eq!("3.8.5-preview.2".parse::<RuntimeVersion>()?.to_string(), "3.8.5");
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuntimeVersion(pub(super) [u32; 4]);

impl FromStr for RuntimeVersion {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let invalid = || {
            Error::new(format!("`{}` is not a version", text::clip(written)))
                .with_hint("write up to four numbers, as in 3.8.0 or 3.8.1.303")
        };
        let release = written.split(['-', '+']).next().unwrap_or(written);
        let mut numbers = [0; 4];
        for (position, part) in release.split('.').enumerate() {
            *numbers.get_mut(position).ok_or_else(invalid)? = part.parse().map_err(|_| invalid())?;
        }
        Ok(Self(numbers))
    }
}

impl fmt::Display for RuntimeVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [major, minor, patch, 0] => write!(f, "{major}.{minor}.{patch}"),
            [major, minor, patch, build] => write!(f, "{major}.{minor}.{patch}.{build}"),
        }
    }
}
