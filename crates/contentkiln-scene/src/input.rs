//! Turning a held button or stick into steps through a menu.

use std::time::Duration;

/// Fires when a button goes down, again after a delay, and then at a steady rate.
///
/// ```
/// use std::time::Duration;
/// use contentkiln_scene::ButtonRepeat;
///
/// let frame = Duration::from_millis(100);
/// let mut down = ButtonRepeat::new(3 * frame, frame);
/// assert_eq!([true; 5].map(|is_down| down.update(is_down, frame)), [1, 0, 0, 1, 1]);
/// ```
#[derive(Clone, Debug)]
pub struct ButtonRepeat {
    delay: Duration,
    interval: Duration,
    held: Option<Duration>,
}

impl ButtonRepeat {
    /// Repeats after `delay`, then every `interval`, which counts as at least a millisecond.
    pub fn new(delay: Duration, interval: Duration) -> Self {
        Self { delay, interval: interval.max(SHORTEST_INTERVAL), held: None }
    }

    /// How many times it fires in this frame.
    pub fn update(&mut self, is_down: bool, elapsed: Duration) -> u32 {
        let before = self.held;
        self.held = is_down.then(|| before.map_or(Duration::ZERO, |held| held.saturating_add(elapsed)));
        self.count(self.held).saturating_sub(self.count(before)).try_into().unwrap_or(u32::MAX)
    }

    /// How many times it has fired since the button went down.
    fn count(&self, held: Option<Duration>) -> u128 {
        let Some(held) = held else { return 0 };
        let repeating = held.checked_sub(self.delay).filter(|_| !held.is_zero());
        1 + repeating.map_or(0, |time| u128::from(!self.delay.is_zero()) + time.as_nanos() / self.interval.as_nanos())
    }
}

impl Default for ButtonRepeat {
    /// Repeats after 400 ms, then every 100 ms.
    fn default() -> Self {
        Self::new(Duration::from_millis(400), Duration::from_millis(100))
    }
}

const SHORTEST_INTERVAL: Duration = Duration::from_millis(1);

/// Steps when one axis of a stick leaves its dead zone, and then faster the further it is pushed.
#[derive(Clone, Debug)]
pub struct StickThrottle {
    dead_zone: f32,
    /// Steps a second, at the edge of the dead zone and at full deflection.
    rates: (f64, f64),
    direction: i32,
    /// The part of the next step that has built up.
    charge: f64,
}

impl StickThrottle {
    /// Steps every `slowest` just outside `dead_zone`, and every `fastest` at full deflection.
    pub fn new(dead_zone: f32, slowest: Duration, fastest: Duration) -> Self {
        let rate = |interval: Duration| interval.max(SHORTEST_INTERVAL).as_secs_f64().recip();
        Self { dead_zone: dead_zone.max(0.0), rates: (rate(slowest), rate(fastest)), direction: 0, charge: 0.0 }
    }

    /// The steps in this frame, with the sign of `deflection`, which runs from -1 to 1.
    pub fn update(&mut self, deflection: f32, elapsed: Duration) -> i32 {
        let beyond = deflection.clamp(-1.0, 1.0).abs() - self.dead_zone;
        let direction = if beyond > 0.0 { deflection.signum() as i32 } else { 0 };
        if direction == 0 || direction != self.direction {
            (self.direction, self.charge) = (direction, 0.0);
            return direction;
        }
        let (slowest, fastest) = self.rates;
        let rate = slowest + (fastest - slowest) * f64::from(beyond / (1.0 - self.dead_zone));
        let charge = self.charge + rate * elapsed.as_secs_f64();
        self.charge = charge.fract();
        direction * charge as i32
    }
}

impl Default for StickThrottle {
    /// A dead zone of a quarter, then from 2 to 8 steps a second.
    fn default() -> Self {
        Self::new(0.25, Duration::from_millis(500), Duration::from_millis(125))
    }
}
