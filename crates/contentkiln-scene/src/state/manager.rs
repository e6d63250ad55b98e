use std::any::Any;
use std::collections::BTreeMap;
use std::time::Duration;
use std::{fmt, mem};

use super::{Change, State, StateMachine};

/// Something that a [`StateManager`] runs. `C` is whatever the game shares with its objects.
///
/// The manager keeps each object's [`StateMachine`], and every method is optional.
#[expect(unused_variables, reason = "the names are for those who implement it")]
pub trait Object<C>: Any {
    /// Objects are updated and drawn by rising layer, then in the order added. Asked once, on adding.
    fn layer(&self) -> i32 {
        0
    }

    /// Called at each change of its state, before that frame's [`update`](Self::update).
    fn state_changed(&mut self, change: &Change, turn: &mut Turn<C>, context: &mut C) {}

    /// Called once a frame.
    fn update(&mut self, turn: &mut Turn<C>, context: &mut C) {}

    /// Called by [`StateManager::draw`].
    fn draw(&self, state: &StateMachine, context: &mut C) {}
}

/// Names an object in a [`StateManager`]. It is never used for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId {
    layer: i32,
    serial: u64,
}

struct Entry<C> {
    id: ObjectId,
    object: Box<dyn Object<C>>,
    /// Time that passed between its adding and the end of that update.
    owed: Duration,
}

/// What an object may change while the list of objects is being walked.
struct Roster<C> {
    states: BTreeMap<ObjectId, StateMachine>,
    added: Vec<Entry<C>>,
    next_serial: u64,
}

impl<C: 'static> Roster<C> {
    fn add(&mut self, object: impl Object<C>, state: StateMachine, owed: Duration) -> ObjectId {
        let id = ObjectId { layer: object.layer(), serial: self.next_serial };
        self.next_serial += 1;
        self.states.insert(id, state);
        self.added.push(Entry { id, object: Box::new(object), owed });
        id
    }
}

fn on_the_way_to(state: State) -> StateMachine {
    let mut machine = StateMachine::default();
    machine.go(state);
    machine
}

/// An object's view of its manager during an update.
pub struct Turn<'a, C> {
    /// The object's own state.
    pub state: &'a mut StateMachine,
    /// The time that this frame covers.
    pub elapsed: Duration,
    /// The object's own id.
    pub id: ObjectId,
    ago: Duration,
    roster: &'a mut Roster<C>,
}

impl<C: 'static> Turn<'_, C> {
    /// As [`StateManager::add`]. The object is drawn in this frame and first updated in the next.
    pub fn add(&mut self, object: impl Object<C>, state: State) -> ObjectId {
        self.roster.add(object, on_the_way_to(state), self.ago)
    }

    /// The state of any object that has not been removed.
    pub fn state_of(&mut self, id: ObjectId) -> Option<&mut StateMachine> {
        if id == self.id { Some(self.state) } else { self.roster.states.get_mut(&id) }
    }
}

/// Updates and draws objects in order, and removes each when it reaches [`State::REMOVE_READY`].
///
/// ```
/// use std::time::Duration;
/// use contentkiln_scene::{Change, Object, State, StateMachine, StateManager, Turn};
///
/// const SHOWN: State = State::new("shown", Duration::from_secs(1));
///
/// struct Toast;
///
/// impl Object<Vec<f32>> for Toast {
///     fn state_changed(&mut self, change: &Change, turn: &mut Turn<Vec<f32>>, _: &mut Vec<f32>) {
///         if change.to == SHOWN {
///             turn.state.go_in(State::REMOVE_READY, Duration::from_secs(1));
///         }
///     }
///
///     fn draw(&self, state: &StateMachine, alphas: &mut Vec<f32>) {
///         alphas.push(state.weight(&SHOWN));
///     }
/// }
///
/// let (mut objects, mut alphas) = (StateManager::new(), Vec::new());
/// objects.add(Toast, SHOWN);
/// while !objects.is_empty() {
///     objects.update(Duration::from_millis(750), &mut alphas);
///     objects.draw(&mut alphas);
/// }
/// assert_eq!(alphas, [0.75, 0.5]);
/// ```
pub struct StateManager<C> {
    /// In order of id.
    entries: Vec<Entry<C>>,
    roster: Roster<C>,
}

impl<C: 'static> StateManager<C> {
    /// A manager with no objects.
    pub fn new() -> Self {
        Self { entries: Vec::new(), roster: Roster { states: BTreeMap::new(), added: Vec::new(), next_serial: 0 } }
    }

    /// Adds an object that is on its way from [`State::INITIAL`] to `state`.
    pub fn add(&mut self, object: impl Object<C>, state: State) -> ObjectId {
        self.resume(object, on_the_way_to(state))
    }

    /// Adds an object that goes on from `state`, such as one from a save. It gets a new id.
    pub fn resume(&mut self, object: impl Object<C>, state: StateMachine) -> ObjectId {
        let id = self.roster.add(object, state, Duration::ZERO);
        self.admit();
        id
    }

    fn admit(&mut self) {
        for entry in self.roster.added.drain(..) {
            self.entries.insert(self.entries.partition_point(|other| other.id < entry.id), entry);
        }
    }

    /// Lets time pass for each object's state, tells it of changes, and updates it.
    pub fn update(&mut self, elapsed: Duration, context: &mut C) {
        let roster = &mut self.roster;
        self.entries.retain_mut(|Entry { id, object, owed }| {
            // Taken out for the turn, so that the object can reach the others' states beside its own.
            let (id, mut state) = (*id, roster.states.get_mut(id).map(mem::take).unwrap_or_default());
            state.update_with(elapsed.saturating_add(mem::take(owed)), |state, change| {
                object.state_changed(&change, &mut Turn { state, elapsed, id, ago: change.ago, roster }, context);
                if change.to == State::REMOVE_READY {
                    *state = StateMachine::new(change.to);
                }
            });
            if *state.current() == State::REMOVE_READY {
                roster.states.remove(&id);
                return false;
            }
            object.update(&mut Turn { state: &mut state, elapsed, id, ago: Duration::ZERO, roster }, context);
            roster.states.insert(id, state);
            true
        });
        self.admit();
    }

    /// Draws each object.
    pub fn draw(&self, context: &mut C) {
        for (entry, state) in self.entries.iter().zip(self.roster.states.values()) {
            entry.object.draw(state, context);
        }
    }

    /// An object's state, unless it has been removed.
    pub fn state(&self, id: ObjectId) -> Option<&StateMachine> {
        self.roster.states.get(&id)
    }

    /// An object's state, for changing.
    pub fn state_mut(&mut self, id: ObjectId) -> Option<&mut StateMachine> {
        self.roster.states.get_mut(&id)
    }

    /// An object, if it is there and is a `T`.
    pub fn get<T: Object<C>>(&self, id: ObjectId) -> Option<&T> {
        (&*self.entries[self.place(id)?].object as &dyn Any).downcast_ref()
    }

    /// An object, for changing.
    pub fn get_mut<T: Object<C>>(&mut self, id: ObjectId) -> Option<&mut T> {
        let place = self.place(id)?;
        (&mut *self.entries[place].object as &mut dyn Any).downcast_mut()
    }

    /// Every object's id, in the order in which they run.
    pub fn ids(&self) -> impl Iterator<Item = ObjectId> {
        self.entries.iter().map(|entry| entry.id)
    }

    /// The objects that are a `T`, each with its id and state, in the order in which they run.
    pub fn objects<T: Object<C>>(&self) -> impl Iterator<Item = (ObjectId, &T, &StateMachine)> {
        let all = self.entries.iter().zip(self.roster.states.values());
        all.filter_map(|(entry, state)| Some((entry.id, (&*entry.object as &dyn Any).downcast_ref()?, state)))
    }

    fn place(&self, id: ObjectId) -> Option<usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.id).ok()
    }

    /// How many objects there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl<C: 'static> Default for StateManager<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C> fmt::Debug for StateManager<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.roster.states.fmt(f)
    }
}
