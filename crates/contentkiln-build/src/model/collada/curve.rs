//! A `sampler`: some numbers that change with time.

use super::Reader;
use super::element::Element;
use super::source::Source;
use crate::Result;
use crate::model::warning;

/// As many as an `f32` has bits for.
const BISECTIONS: usize = 24;

pub(super) struct Curve<'a> {
    sampler: Element<'a>,
    /// In ascending order.
    pub(super) times: Vec<f32>,
    values: Source,
    /// The way from each key to the next.
    ways: Vec<Way>,
    /// The control points before and after each key.
    handles: Option<[Source; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Step,
    Linear,
    Bezier,
}

impl<'a> Reader<'a> {
    pub(super) fn curve(&mut self, sampler: Element<'a>) -> Result<Curve<'a>> {
        let mut source = |semantic| self.sources.of(sampler.input(semantic)?, &self.ids);
        let (input, values) = (source("INPUT")?, source("OUTPUT")?);
        let handles = match sampler.input("IN_TANGENT").and(sampler.input("OUT_TANGENT")) {
            Ok(_) => Some([source("IN_TANGENT")?, source("OUT_TANGENT")?]),
            Err(_) => None,
        };
        self.scene.reserve_keys(input.count)?;
        let times = (0..input.count).map(|key| Ok(input.row(key, sampler)?[0])).collect::<Result<Vec<_>>>()?;
        if !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
            return Err(sampler.error("the times of the keys are not finite and in ascending order"));
        }

        let named = sampler.input("INTERPOLATION").ok().map(|input| self.ids.source_of(input, &["source"]));
        let names = named.transpose()?.and_then(|source| source.find(&["Name_array"]));
        let mut ways = Vec::new();
        for name in names.into_iter().flat_map(Element::words).take(times.len()) {
            ways.push(match name {
                "STEP" => Way::Step,
                "LINEAR" => Way::Linear,
                "BEZIER" if handles.is_some() => Way::Bezier,
                _ => {
                    let problem = "curves other than steps and Bézier curves with handles go straight from key to key";
                    self.scene.warnings.add(warning::animation(problem));
                    Way::Linear
                }
            });
        }
        ways.resize(times.len(), ways.last().copied().unwrap_or(Way::Linear));
        Ok(Curve { sampler, times, values, ways, handles })
    }
}

impl Curve<'_> {
    pub(super) fn is_all(&self, way: Way) -> bool {
        self.ways.iter().all(|&own| own == way)
    }

    /// Sets as many of `numbers` as the curve has.
    pub(super) fn sample(&self, time: f32, numbers: &mut [f32]) -> Result<()> {
        let next = self.times.partition_point(|&key| key <= time);
        let key = next.saturating_sub(1);
        let from = self.values.row(key, self.sampler)?;
        let is_between = next > 0 && next < self.times.len();
        for (column, (number, &start)) in numbers.iter_mut().zip(from).enumerate() {
            *number = if is_between { self.between(key, column, time)? } else { start };
        }
        Ok(())
    }

    fn between(&self, key: usize, column: usize, time: f32) -> Result<f32> {
        let (from, to) = (self.values.row(key, self.sampler)?, self.values.row(key + 1, self.sampler)?);
        let (start, end) = (self.times[key], self.times[key + 1]);
        let share = (time - start) / (end - start);
        let (Way::Bezier, Some([before, after])) = (self.ways[key], &self.handles) else {
            let share = if self.ways[key] == Way::Step { 0.0 } else { share };
            return Ok(from[column] + (to[column] - from[column]) * share);
        };
        let (leaving, arriving) = (after.row(key, self.sampler)?, before.row(key + 1, self.sampler)?);
        match leaving.len().min(arriving.len()) / from.len() {
            0 => Err(self.sampler.error("a key has more values than tangents")),
            // Before Collada 1.4.1 a handle had no time.
            1 => Ok(bezier([from[column], leaving[column], arriving[column], to[column]], share)),
            _ => {
                let share = solve([start, leaving[2 * column], arriving[2 * column], end], time);
                Ok(bezier([from[column], leaving[2 * column + 1], arriving[2 * column + 1], to[column]], share))
            }
        }
    }
}

fn bezier([a, b, c, d]: [f32; 4], share: f32) -> f32 {
    let rest = 1.0 - share;
    rest * rest * (a * rest + 3.0 * b * share) + share * share * (3.0 * c * rest + d * share)
}

/// How far along a rising curve it has this value.
fn solve(points: [f32; 4], value: f32) -> f32 {
    let (mut low, mut high) = (0.0_f32, 1.0);
    for _ in 0..BISECTIONS {
        let middle = low.midpoint(high);
        if bezier(points, middle) < value { low = middle } else { high = middle }
    }
    low
}
