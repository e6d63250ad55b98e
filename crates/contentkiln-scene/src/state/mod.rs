//! States that take time to reach. Time is counted in whole nanoseconds, so no result depends on
//! how it is split into frames.

mod machine;
mod manager;
mod stored;

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::time::Duration;

use contentkiln::Content;

pub use machine::{Change, StateMachine};
pub use manager::{Object, ObjectId, StateManager, Turn};

/// A state that a game defines. Two with the same name are the same state.
#[derive(Clone, Debug, Content)]
#[content(name = "ContentKiln.Scene.State")]
pub struct State {
    name: Cow<'static, str>,
    #[content(proxy = stored::Time)]
    time: Duration,
}

impl State {
    /// Where a [`StateMachine`] starts unless it is given another state.
    pub const INITIAL: Self = Self::new("initial", Duration::ZERO);
    /// A [`StateManager`] removes an object that reaches it.
    pub const REMOVE_READY: Self = Self::new("remove-ready", Duration::ZERO);

    /// A state that by default takes `time` to reach.
    pub const fn new(name: &'static str, time: Duration) -> Self {
        Self { name: Cow::Borrowed(name), time }
    }

    /// The same, with a name that is made at run time.
    pub fn named(name: impl Into<String>, time: Duration) -> Self {
        Self { name: Cow::Owned(name.into()), time }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How long a transition to it takes by default.
    pub fn time(&self) -> Duration {
        self.time
    }
}

impl Default for State {
    fn default() -> Self {
        Self::INITIAL
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}
