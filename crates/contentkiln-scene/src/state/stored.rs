//! How states stand in files.

use std::time::Duration;

use contentkiln::{Content, Error, Proxy, Result};

use super::{State, StateMachine};

/// A `Duration` is stored in steps of 100 ns and not up to its maximum, but a loaded machine must go on exactly.
#[derive(Content)]
#[content(name = "ContentKiln.Scene.Time")]
pub(super) struct Time {
    seconds: u64,
    nanoseconds: u32,
}

impl Proxy<Duration> for Time {
    fn store(time: &Duration) -> Result<Self> {
        Ok(Self { seconds: time.as_secs(), nanoseconds: time.subsec_nanos() })
    }

    fn load(self) -> Result<Duration> {
        Ok(Duration::from_secs(self.seconds).saturating_add(Duration::from_nanos(self.nanoseconds.into())))
    }
}

#[derive(Content)]
#[content(name = "ContentKiln.Scene.Transition")]
struct Transition {
    to: State,
    #[content(proxy = Time)]
    time: Duration,
}

#[derive(Content, Default)]
#[content(name = "ContentKiln.Scene.StateMachine", default)]
pub(super) struct StoredMachine {
    current: State,
    #[content(proxy = Time)]
    time_in_state: Duration,
    queue: Vec<Transition>,
    #[content(proxy = Time)]
    time_in_transition: Duration,
}

impl Proxy<StateMachine> for StoredMachine {
    fn store(machine: &StateMachine) -> Result<Self> {
        let StateMachine { current, time_in_state, queue, time_in_transition } = machine.clone();
        let queue = queue.into_iter().map(|(to, time)| Transition { to, time }).collect();
        Ok(Self { current, time_in_state, queue, time_in_transition })
    }

    fn load(self) -> Result<StateMachine> {
        let Self { current, time_in_state, queue, time_in_transition } = self;
        if time_in_transition > queue.first().map_or(Duration::ZERO, |first| first.time) {
            return Err(Error::new("`time_in_transition` is longer than the first transition of the queue"));
        }
        let queue = queue.into_iter().map(|Transition { to, time }| (to, time)).collect();
        Ok(StateMachine { current, time_in_state, queue, time_in_transition })
    }
}
