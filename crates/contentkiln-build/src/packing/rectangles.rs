//! Placing rectangles in a strip of fixed width, by Jukka Jylänki's "maximal rectangles" with the bottom-left rule.

/// Left and top are inside; right and bottom are just outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Area {
    left: u32,
    top: u32,
    right: u32,
    bottom: u32,
}

impl Area {
    fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    fn contains(&self, other: &Self) -> bool {
        self.left <= other.left && self.top <= other.top && self.right >= other.right && self.bottom >= other.bottom
    }

    fn holds(&self, [width, height]: [u32; 2]) -> bool {
        self.left + width <= self.right && self.top + height <= self.bottom
    }
}

/// The top left corner of each of `sizes`, placed in order, each as high and then as far left as it can go.
/// None may be wider than the strip, or empty.
pub(crate) fn pack(strip_width: u32, sizes: &[[u32; 2]]) -> Vec<[u32; 2]> {
    // Forgetting gaps that nothing still to come fits keeps the list short for thousands of rectangles.
    let mut smallest_to_come = sizes.to_vec();
    for index in (1..sizes.len()).rev() {
        smallest_to_come[index - 1] = [0, 1].map(|axis| sizes[index - 1][axis].min(smallest_to_come[index][axis]));
    }
    let mut gaps = vec![Area { left: 0, top: 0, right: strip_width, bottom: u32::MAX }];
    let place = |(&size, smallest): (&[u32; 2], [u32; 2])| {
        let corners = gaps.iter().filter(|gap| gap.holds(size)).map(|gap| (gap.top, gap.left));
        let (top, left) = corners.min().expect("the strip has no end");
        take(&mut gaps, Area { left, top, right: left + size[0], bottom: top + size[1] }, smallest);
        [left, top]
    };
    sizes.iter().zip(smallest_to_come).map(place).collect()
}

/// Replaces the gaps that `taken` touches with what is left of them on each side.
fn take(gaps: &mut Vec<Area>, taken: Area, smallest: [u32; 2]) {
    let sides = |gap: Area| {
        [
            Area { bottom: taken.top, ..gap },
            Area { top: taken.bottom, ..gap },
            Area { right: taken.left, ..gap },
            Area { left: taken.right, ..gap },
        ]
    };
    let touched = gaps.extract_if(.., |gap| gap.overlaps(&taken));
    let mut pieces: Vec<_> = touched.flat_map(sides).filter(|piece| piece.holds(smallest)).collect();
    while let Some(piece) = pieces.pop() {
        if !pieces.iter().chain(gaps.iter().rev()).any(|other| other.contains(&piece)) {
            gaps.push(piece);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_rectangle_goes_back_into_the_highest_gap() {
        assert_eq!(pack(10, &[[6, 5], [5, 4], [4, 2], [4, 4]]), [[0, 0], [0, 5], [6, 0], [6, 2]]);
    }

    #[test]
    fn rectangles_stay_apart_and_inside() {
        let sizes: Vec<_> = (0..400).map(|index| [1 + index * 7 % 23, 1 + index * 13 % 17]).collect();
        let area = |([left, top], size): ([u32; 2], &[u32; 2])| Area {
            left,
            top,
            right: left + size[0],
            bottom: top + size[1],
        };
        let areas: Vec<_> = pack(64, &sizes).into_iter().zip(&sizes).map(area).collect();
        for (index, area) in areas.iter().enumerate() {
            assert!(area.right <= 64 && !areas[..index].iter().any(|other| other.overlaps(area)), "{area:?}");
        }
    }
}
