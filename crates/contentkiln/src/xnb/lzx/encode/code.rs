//! Making canonical Huffman codes of a limited length.

use super::bits::BitWriter;

/// A code for `N` symbols. It is complete or empty, since decoders refuse or misread any other.
pub(super) struct Code<const N: usize> {
    /// In bits, and 0 for a symbol that has no code word.
    pub(super) lengths: [u8; N],
    words: [u16; N],
}

impl<const N: usize> Default for Code<N> {
    fn default() -> Self {
        Self { lengths: [0; N], words: [0; N] }
    }
}

impl<const N: usize> Code<N> {
    /// A code for symbols that occur so often, with no word of more than `limit` bits.
    pub(super) fn new(counts: &[u32; N], limit: u8) -> Self {
        let mut used: Vec<(u32, usize)> = counts.iter().copied().zip(0..).filter(|&(count, _)| count > 0).collect();
        if let [(_, only)] = used[..] {
            used.push((1, usize::from(only == 0)));
        }
        used.sort_unstable();
        let mut weights: Vec<u32> = used.iter().map(|&(count, _)| count).collect();
        let mut depths = leaf_depths(&weights);
        // Evening out the weights loses a little against package-merge, but the limit is seldom met.
        while depths.iter().any(|&depth| depth > limit) {
            weights.iter_mut().for_each(|weight| *weight = weight.div_ceil(2));
            depths = leaf_depths(&weights);
        }
        let mut lengths = [0; N];
        for (&(_, symbol), depth) in used.iter().zip(depths) {
            lengths[symbol] = depth;
        }
        Self { lengths, words: canonical_words(&lengths) }
    }

    /// How many bits symbols take that occur so often.
    pub(super) fn cost(&self, counts: &[u32; N]) -> usize {
        counts.iter().zip(&self.lengths).map(|(&count, &length)| count as usize * usize::from(length)).sum()
    }

    #[inline]
    pub(super) fn write(&self, symbol: usize, out: &mut BitWriter) {
        out.write(self.words[symbol].into(), self.lengths[symbol].into());
    }

    /// Writes the lengths plainly, in `width` bits each.
    pub(super) fn write_lengths(&self, width: u32, out: &mut BitWriter) {
        for &length in &self.lengths {
            out.write(length.into(), width);
        }
    }
}

/// The depth of each leaf in Huffman's tree, for weights in rising order.
fn leaf_depths(leaves: &[u32]) -> Vec<u8> {
    let node_count = (2 * leaves.len()).saturating_sub(1);
    let mut weights = leaves.to_vec();
    weights.resize(node_count, u32::MAX);
    let mut parents = vec![0; node_count];
    // Branches are made in rising order too, so the lightest node is the next leaf or the next branch.
    let (mut leaf, mut branch) = (0, leaves.len());
    for parent in leaves.len()..node_count {
        let mut weight = 0;
        for _ in 0..2 {
            let next = if leaf < leaves.len() && weights[leaf] <= weights[branch] { &mut leaf } else { &mut branch };
            weight += weights[*next];
            parents[*next] = parent;
            *next += 1;
        }
        weights[parent] = weight;
    }
    let mut depths = vec![0; node_count];
    for node in (0..node_count.saturating_sub(1)).rev() {
        depths[node] = depths[parents[node]] + 1;
    }
    depths.truncate(leaves.len());
    depths
}

/// Numbers the words in the order of their lengths, and then of their symbols.
fn canonical_words<const N: usize>(lengths: &[u8; N]) -> [u16; N] {
    let mut counts = [0_u32; 17];
    for &length in lengths.iter().filter(|&&length| length > 0) {
        counts[usize::from(length)] += 1;
    }
    let mut next = [0_u32; 17];
    for length in 1..next.len() {
        next[length] = (next[length - 1] + counts[length - 1]) << 1;
    }
    let mut words = [0; N];
    for (word, &length) in words.iter_mut().zip(lengths).filter(|(_, length)| **length > 0) {
        *word = next[usize::from(length)] as u16;
        next[usize::from(length)] += 1;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn a_code_is_complete_within_its_limit() {
        let steep: [u32; 24] = std::array::from_fn(|symbol| 1 << symbol);
        for limit in [7, 15, 16] {
            let lengths = Code::new(&steep, limit).lengths;
            assert!(lengths.iter().all(|length| (1..=limit).contains(length)));
            assert_eq!(lengths.iter().map(|length| 1 << (16 - length)).sum::<u32>(), 1 << 16);
        }
    }

    #[test]
    fn a_lone_symbol_gets_a_partner() {
        assert_eq!(Code::new(&[0, 0, 0], 7).lengths, [0, 0, 0]);
        assert_eq!(Code::new(&[9, 0, 0], 7).lengths, [1, 1, 0]);
        assert_eq!(Code::new(&[0, 0, 9], 7).lengths, [1, 0, 1]);
    }
}
