//! Mipmaps and resizing, with MGCB's choice of filters. Colour is not weighted by alpha, as it is not there.

use contentkiln::assets::level_side;
use glam::Vec4;

use super::Bitmap;
use super::channel::{Channel, Filtered};
use super::finish::Finish;
use super::simd::vectorised;

/// How many levels a full chain has, the first included.
pub(crate) fn level_count((width, height): (u32, u32)) -> usize {
    width.max(height).ilog2() as usize + 1
}

pub(crate) fn level_size((width, height): (u32, u32), level: usize) -> (u32, u32) {
    (level_side(width, level), level_side(height, level))
}

/// Every level below `source`, each scaled from `source` itself.
pub(super) fn mipmaps<C: Channel>(source: &Bitmap<C>, finish: Finish) -> Vec<Bitmap<C>> {
    let (width, height) = source.size();
    // While both sides halve exactly, a level's averages are the averages of the level before.
    let halvings = (width | height).trailing_zeros().min(width.min(height).ilog2().saturating_sub(1)) as usize;
    let mut levels = halve_repeatedly(source, halvings, finish);
    let rest = halvings + 1..level_count(source.size());
    levels.extend(rest.map(|level| scaled(source, level_size(source.size(), level), finish)));
    levels
}

/// Makes `count` levels in one pass: each pair of rows is handed down to the next level while it is in cache.
fn halve_repeatedly<C: Channel>(source: &Bitmap<C>, count: usize, finish: Finish) -> Vec<Bitmap<C>> {
    let sizes = (1..=count).map(|level| level_size(source.size(), level));
    let mut levels: Vec<_> = sizes.clone().map(Bitmap::unfilled).collect();
    let mut latest_rows: Vec<_> = sizes.map(|(width, _)| [(); 2].map(|()| vec![[0.0; 4]; width as usize])).collect();
    vectorised(
        #[inline(always)]
        || {
            for pair in 0..source.height() as usize / 2 {
                // An odd row completes a pair, and with it a row of the next level.
                for level in 0..levels.len().min(pair.trailing_ones() as usize + 1) {
                    let (larger, own) = latest_rows.split_at_mut(level);
                    let row = &mut own[0][(pair >> level) % 2];
                    match larger.last() {
                        None => average(source.row(pair * 2), source.row(pair * 2 + 1), row),
                        Some([upper, lower]) => average(upper, lower, row),
                    }
                    finish.append(row, levels[level].rows_so_far());
                }
            }
        },
    );
    levels
}

#[inline(always)]
fn average<C: Channel>(upper: &[[C; 4]], lower: &[[C; 4]], out: &mut [Filtered]) {
    for ((out, &[a, b]), &[c, d]) in out.iter_mut().zip(upper.as_chunks().0).zip(lower.as_chunks().0) {
        *out = C::mean([a, b, c, d]);
    }
}

/// `source` stretched to `size`.
pub(super) fn scaled<C: Channel>(source: &Bitmap<C>, size: (u32, u32), finish: Finish) -> Bitmap<C> {
    let (columns, rows) = (taps(source.width(), size.0), taps(source.height(), size.1));
    let mut out = Bitmap::unfilled(size);
    let mut blended = vec![[0.0_f32; 4]; source.width() as usize];
    let mut row = vec![[0.0; 4]; size.0 as usize];
    vectorised(
        #[inline(always)]
        || {
            for vertical in &rows {
                blended.fill([0.0; 4]);
                for (y, &weight) in (vertical.first..).zip(&vertical.weights) {
                    for (sum, &value) in blended.as_flattened_mut().iter_mut().zip(source.row(y).as_flattened()) {
                        *sum += value.into() * weight;
                    }
                }
                for (out, horizontal) in row.iter_mut().zip(&columns) {
                    *out = horizontal.apply(&blended);
                }
                finish.append(&row, out.rows_so_far());
            }
        },
    );
    out
}

/// The run of source pixels that make one new pixel.
struct Taps {
    first: usize,
    weights: Vec<f32>,
}

impl Taps {
    #[inline(always)]
    fn apply(&self, row: &[Filtered]) -> Filtered {
        let mut sum = Vec4::ZERO;
        for (&pixel, &weight) in row[self.first..].iter().zip(&self.weights) {
            sum += Vec4::from_array(pixel) * weight;
        }
        sum.to_array()
    }
}

/// A box if the new length divides the old and is not 1, and otherwise Catmull-Rom. MGCB has other filters too, but
/// only for ratios that neither mipmaps nor growing to a power of two can have.
fn taps(old: u32, new: u32) -> Vec<Taps> {
    let (old, new) = (old as usize, new as usize);
    if new > 1 && old.is_multiple_of(new) {
        let span = old / new;
        return (0..new).map(|index| Taps { first: index * span, weights: vec![1.0 / span as f32; span] }).collect();
    }
    let step = old as f64 / new as f64;
    let stretch = step.max(1.0);
    // Beyond an edge, the edge's pixel repeats.
    let inside = |position: i64| position.clamp(0, old as i64 - 1) as usize;
    let around = |centre: f64| {
        let (start, end) = ((centre - 2.0 * stretch).ceil() as i64, (centre + 2.0 * stretch).floor() as i64);
        let first = inside(start);
        let mut weights = vec![0.0; inside(end) - first + 1];
        for position in start..=end {
            weights[inside(position) - first] += catmull_rom((position as f64 - centre).abs() / stretch);
        }
        let total: f64 = weights.iter().sum();
        Taps { first, weights: weights.iter().map(|weight| (weight / total) as f32).collect() }
    };
    (0..new).map(|index| around((index as f64 + 0.5) * step - 0.5)).collect()
}

fn catmull_rom(distance: f64) -> f64 {
    match distance {
        ..1.0 => (1.5 * distance - 2.5) * distance * distance + 1.0,
        ..2.0 => -0.5 * (distance - 1.0) * (distance - 2.0) * (distance - 2.0),
        _ => 0.0,
    }
}
