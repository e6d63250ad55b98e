use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

/// The times of the latest frames. Every figure is 0 until one is recorded.
///
/// ```
/// use std::time::Duration;
///
/// let mut stats = contentkiln_scene::FrameStats::default();
/// stats.record(Duration::from_millis(10));
/// stats.record(Duration::from_millis(30));
/// assert_eq!(stats.to_string(), "50 fps, 20.0 ms, worst 30.0 ms");
/// ```
#[derive(Clone, Debug)]
pub struct FrameStats {
    times: VecDeque<Duration>,
    window: usize,
    frames: u64,
}

impl FrameStats {
    /// Keeps the latest `window` frames, and at least one.
    pub fn new(window: usize) -> Self {
        Self { times: VecDeque::new(), window: window.max(1), frames: 0 }
    }

    /// Adds a frame.
    pub fn record(&mut self, time: Duration) {
        if self.times.len() == self.window {
            self.times.pop_front();
        }
        self.times.push_back(time);
        self.frames += 1;
    }

    /// How many frames were ever recorded.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The kept times, oldest first, for a graph.
    pub fn times(&self) -> impl ExactSizeIterator<Item = Duration> {
        self.times.iter().copied()
    }

    /// The mean time.
    pub fn average(&self) -> Duration {
        let total: u128 = self.times.iter().map(Duration::as_nanos).sum();
        Duration::from_nanos_u128(total / self.times.len().max(1) as u128)
    }

    /// Frames a second.
    pub fn fps(&self) -> f32 {
        Some(self.average().as_secs_f32().recip()).filter(|fps| fps.is_finite()).unwrap_or(0.0)
    }

    /// The longest time.
    pub fn worst(&self) -> Duration {
        self.times().max().unwrap_or_default()
    }

    /// The time that `percent` of the frames did not exceed.
    pub fn percentile(&self, percent: f32) -> Duration {
        let mut times: Vec<_> = self.times().collect();
        times.sort_unstable();
        let rank = (percent * times.len() as f32 / 100.0).ceil() as usize;
        times.get(rank.min(times.len()).saturating_sub(1)).copied().unwrap_or_default()
    }
}

impl Default for FrameStats {
    /// Keeps 120 frames.
    fn default() -> Self {
        Self::new(120)
    }
}

impl fmt::Display for FrameStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [average, worst] = [self.average(), self.worst()].map(|time| time.as_secs_f64() * 1000.0);
        write!(f, "{:.0} fps, {average:.1} ms, worst {worst:.1} ms", self.fps())
    }
}
