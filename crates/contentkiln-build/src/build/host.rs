//! Outputs that depend on the machine that builds them.
//!
//! The code that runs a program is shared with `unpack` and has no `Context`, so it says so here, on the
//! thread of its job.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::env::{self, consts};
use std::path::PathBuf;

use super::dependency::{Dependency, OptionName};
use super::session::Session;

/// Something of this machine that shapes an output.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Use {
    /// A program on the PATH.
    Program(String),
    /// The system's maths library and the processor, whose last bits differ.
    FloatingPoint,
    /// The installed fonts, whose folders differ from user to user.
    InstalledFonts,
}

thread_local! {
    static USES: RefCell<BTreeSet<Use>> = const { RefCell::new(BTreeSet::new()) };
}

/// Makes the item that this thread is building depend on `used`.
pub(crate) fn note(used: Use) {
    USES.with_borrow_mut(|uses| uses.insert(used));
}

/// Runs `work`, and gives what it noted.
pub(super) fn observe<T>(work: impl FnOnce() -> T) -> (T, BTreeSet<Use>) {
    USES.take();
    (work(), USES.take())
}

pub(super) fn machine() -> String {
    format!("{} {}{}", consts::ARCH, consts::OS, if cfg!(target_env = "musl") { " musl" } else { "" })
}

/// What the environment says about where fonts are.
pub(super) fn font_settings() -> String {
    let variables = ["SYSTEMROOT", "FONTCONFIG_FILE", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(env::var_os);
    format!("{} {:?} {variables:?}", consts::OS, env::home_dir())
}

impl Session<'_> {
    pub(super) fn dependency_on(&self, used: Use) -> Option<Dependency> {
        let on_option = |option| Dependency::Option { option, value: self.option_value(option) };
        Some(match used {
            Use::FloatingPoint => on_option(OptionName::Machine),
            Use::InstalledFonts => on_option(OptionName::FontSettings),
            // The executable's hash stands for its version, since running it would dominate a build with nothing to do.
            Use::Program(name) => {
                let (stamp, digest) = self.hash_file(&self.program(&name)?).ok()?;
                Dependency::Program { name, stamp, digest }
            }
        })
    }

    pub(super) fn program(&self, name: &str) -> Option<PathBuf> {
        self.programs.get(name.to_owned(), || {
            let file = format!("{name}{}", consts::EXE_SUFFIX);
            env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&file)).find(|path| path.is_file())
        })
    }
}
