use std::time::Duration;

use contentkiln_scene::{Change, Object, ObjectId, State, StateMachine, StateManager, Turn};
use proptest::prelude::*;

use crate::{ms, seeded};

const ON: State = State::new("on", ms(100));
const OFF: State = State::new("off", ms(50));

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_split_of_the_time_gives_the_same_changes(
        times in prop::collection::vec(prop_oneof![Just(0), 0..50_000_000u64], 0..8),
        steps in prop::collection::vec(prop_oneof![Just(0), 0..40_000_000u64], 1..30),
    ) {
        let run = |steps: &[u64]| {
            let (mut machine, mut now, mut heard) = (StateMachine::default(), Duration::ZERO, Vec::new());
            for (index, &time) in times.iter().enumerate() {
                machine.go(State::named(index.to_string(), Duration::from_nanos(time)));
            }
            for step in steps.iter().copied().map(Duration::from_nanos) {
                now += step;
                machine.update_with(step, |machine, change| {
                    if change.to.name() == "1" {
                        machine.go(OFF);
                    }
                    heard.push((change.from, change.to, now - change.ago));
                });
            }
            (heard, machine.target().cloned(), machine.progress(), machine.time_in_state())
        };
        let whole = run(&[steps.iter().sum()]);
        prop_assert_eq!(&run(&steps), &whole);
        for (index, (_, to, at)) in whole.0.iter().enumerate().take(times.len()) {
            prop_assert_eq!((to.name(), *at), (&*index.to_string(), Duration::from_nanos(times[..=index].iter().sum())));
        }
    }

    #[test]
    fn a_relay_of_objects_loses_no_time(step in 1..400u64) {
        struct Runner;
        impl Object<(Duration, Vec<Duration>)> for Runner {
            fn state_changed(&mut self, change: &Change, turn: &mut Turn<(Duration, Vec<Duration>)>, log: &mut (Duration, Vec<Duration>)) {
                if change.to == ON {
                    log.1.push(log.0 - change.ago);
                    turn.add(Runner, ON);
                    turn.state.go(State::REMOVE_READY);
                }
            }
        }
        let (mut manager, mut log) = (StateManager::new(), (Duration::ZERO, Vec::new()));
        manager.add(Runner, ON);
        while log.1.len() < 3 {
            log.0 += ms(step);
            manager.update(ms(step), &mut log);
        }
        prop_assert_eq!((log.1, manager.len()), (vec![ms(100), ms(200), ms(300)], 1));
    }
}

#[test]
fn an_override_holds_for_one_transition() {
    let mut machine = StateMachine::new(OFF);
    machine.go_in(ON, ms(400)).go(OFF).go(ON);
    machine.update(ms(100));
    assert_eq!((machine.current(), machine.weight(&ON), machine.weight(&OFF)), (&OFF, 0.25, 0.75));
    assert_eq!(machine.update(ms(300))[0].to.time(), ms(100));
    assert_eq!(machine.update(ms(150)).len(), 2);
    assert!(machine.rests_in(&State::named("on", ms(1))));
}

#[test]
fn cancelling_forgets_the_time_spent() {
    let mut machine = StateMachine::new(OFF);
    machine.go(ON).update(ms(90));
    assert!(machine.cancel().go(ON).update(ms(50)).is_empty());
    assert_eq!(machine.progress(), 0.5);
}

#[test]
fn endless_instant_changes_do_not_hang() {
    let mut count = 0;
    StateMachine::default().go(ON).update_with(Duration::MAX, |machine, _| {
        count += 1;
        machine.go_in(ON, Duration::ZERO);
    });
    assert_eq!(count, 10_001);
}

/// Logs each call. In its first update it adds its `child` and sends its `victim` away.
#[derive(Default)]
struct Actor {
    name: &'static str,
    layer: i32,
    child: Option<Box<Actor>>,
    victim: Option<ObjectId>,
}

impl Object<Vec<String>> for Actor {
    fn layer(&self) -> i32 {
        self.layer
    }

    fn state_changed(&mut self, change: &Change, _: &mut Turn<Vec<String>>, log: &mut Vec<String>) {
        log.push(format!("{} is {}", self.name, change.to));
    }

    fn update(&mut self, turn: &mut Turn<Vec<String>>, log: &mut Vec<String>) {
        log.push(format!("update {}", self.name));
        if let Some(child) = self.child.take() {
            turn.add(*child, ON);
        }
        if let Some(victim) = self.victim.take() {
            turn.state_of(victim).unwrap().go(State::REMOVE_READY).go_in(ON, Duration::ZERO);
        }
    }

    fn draw(&self, _: &StateMachine, log: &mut Vec<String>) {
        log.push(format!("draw {}", self.name));
    }
}

#[test]
fn a_manager_keeps_order_through_adding_and_removing() {
    let mut manager = StateManager::new();
    let a = manager.add(Actor { name: "a", ..Actor::default() }, OFF);
    let child = Some(Box::new(Actor { name: "under", layer: -1, ..Actor::default() }));
    let b = manager.add(Actor { name: "b", layer: 0, child, victim: Some(a) }, ON);
    let mut frame = || {
        let mut log = Vec::new();
        manager.update(ms(50), &mut log);
        manager.draw(&mut log);
        log.join(", ")
    };
    assert_eq!(frame(), "a is off, update a, update b, draw under, draw a, draw b");
    assert_eq!(frame(), "update under, a is remove-ready, b is on, update b, draw under, draw b");
    assert!(manager.state(a).is_none() && manager.get::<Actor>(a).is_none());
    assert_eq!(manager.get_mut::<Actor>(b).unwrap().name, "b");
}
