use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use contentkiln::Content;

use super::State;
use super::stored::StoredMachine;

/// A listener that answers each change with an instant one would otherwise never let an update end.
const MAX_INSTANT_CHANGES: usize = 10_000;

/// The one field that gives an object a state.
///
/// ```
/// use std::time::Duration;
/// use contentkiln_scene::{State, StateMachine};
///
/// const OPEN: State = State::new("open", Duration::from_secs(2));
/// const SHUT: State = State::new("shut", Duration::from_secs(1));
///
/// struct Door {
///     state: StateMachine,
/// }
///
/// let mut door = Door { state: StateMachine::new(SHUT) };
/// door.state.go(OPEN).go_in(SHUT, Duration::from_secs(4));
/// let changes = door.state.update(Duration::from_secs(3));
/// assert_eq!(changes[0].to, OPEN);
/// assert_eq!(door.state.weight(&OPEN), 0.75);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Content)]
#[content(proxy = StoredMachine)]
pub struct StateMachine {
    pub(super) current: State,
    pub(super) time_in_state: Duration,
    /// Each target with the time that its transition takes. The first is under way.
    pub(super) queue: VecDeque<(State, Duration)>,
    pub(super) time_in_transition: Duration,
}

/// A transition that has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The state before.
    pub from: State,
    /// The state that was reached.
    pub to: State,
    /// How long before the end of the update it was reached.
    pub ago: Duration,
}

impl StateMachine {
    /// Starts in `state`.
    pub fn new(state: State) -> Self {
        Self { current: state, ..Self::default() }
    }

    /// Queues a transition that takes the state's default time.
    pub fn go(&mut self, state: State) -> &mut Self {
        let time = state.time();
        self.go_in(state, time)
    }

    /// Queues a transition that takes `time`. One to the state before it is a wait.
    pub fn go_in(&mut self, state: State, time: Duration) -> &mut Self {
        self.queue.push_back((state, time));
        self
    }

    /// Drops the transition that is under way and those that are queued.
    pub fn cancel(&mut self) -> &mut Self {
        self.queue.clear();
        self.time_in_transition = Duration::ZERO;
        self
    }

    /// Lets time pass, and gives the changes in order.
    pub fn update(&mut self, elapsed: Duration) -> Vec<Change> {
        let mut changes = Vec::new();
        self.update_with(elapsed, |_, change| changes.push(change));
        changes
    }

    /// Lets time pass, and calls `listener` at each change. What it queues gets the time left over.
    pub fn update_with(&mut self, mut elapsed: Duration, mut listener: impl FnMut(&mut Self, Change)) {
        let mut instant_changes = 0;
        while instant_changes < MAX_INSTANT_CHANGES
            && let Some(change) = self.advance(elapsed)
        {
            instant_changes = if change.ago == elapsed { instant_changes + 1 } else { 0 };
            elapsed = change.ago;
            listener(self, change);
        }
    }

    /// Uses `elapsed` up to the next change.
    fn advance(&mut self, elapsed: Duration) -> Option<Change> {
        if let Some(&(_, time)) = self.queue.front() {
            if let Some(ago) = elapsed.checked_sub(time - self.time_in_transition) {
                let (to, _) = self.queue.pop_front()?;
                (self.time_in_state, self.time_in_transition) = (Duration::ZERO, Duration::ZERO);
                return Some(Change { from: mem::replace(&mut self.current, to.clone()), to, ago });
            }
            self.time_in_transition += elapsed;
        }
        self.time_in_state = self.time_in_state.saturating_add(elapsed);
        None
    }

    /// The state that was last reached. It stays the same until a transition has ended.
    pub fn current(&self) -> &State {
        &self.current
    }

    /// The state that the transition under way leads to.
    pub fn target(&self) -> Option<&State> {
        self.queue.front().map(|(state, _)| state)
    }

    /// Whether it is in `state` with no transition under way.
    pub fn rests_in(&self, state: &State) -> bool {
        self.current == *state && self.queue.is_empty()
    }

    /// The time since the current state was reached.
    pub fn time_in_state(&self) -> Duration {
        self.time_in_state
    }

    /// How far the transition under way is, from 0 to 1. It is 0 if there is none.
    pub fn progress(&self) -> f32 {
        let time = self.queue.front().map(|&(_, time)| time).filter(|time| !time.is_zero());
        time.map_or(0.0, |time| self.time_in_transition.div_duration_f32(time))
    }

    /// How much it is in `state`, for a fade: rising to 1 on the way there, and falling on the way out.
    pub fn weight(&self, state: &State) -> f32 {
        match (self.current == *state, self.target() == Some(state)) {
            (true, true) => 1.0,
            (true, false) => 1.0 - self.progress(),
            (false, true) => self.progress(),
            (false, false) => 0.0,
        }
    }
}
