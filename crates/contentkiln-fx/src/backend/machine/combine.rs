//! Dropping what is not used, and folding an instruction into its only user.

use super::code::{Code, Node, Source};
use super::{Form, Opcode};

impl Code {
    pub(super) fn combine(&mut self) {
        let uses = self.drop_unused();
        for index in 0..self.nodes.len() {
            let opcode = self.nodes[index].opcode;
            if opcode == self.set.add {
                self.fold_product(index, &uses);
            } else if opcode == self.set.copy && self.nodes[index].saturates {
                self.fold_saturation(index, &uses);
            }
        }
        self.drop_unused();
    }

    /// Takes the results from the nodes that nothing needs. Gives the number of uses of each temporary.
    fn drop_unused(&mut self) -> Vec<usize> {
        let mut uses = vec![0; self.temporaries.len()];
        for node in self.nodes.iter_mut().rev() {
            // The intermediate form knows which phis are used, and no other has a node.
            node.results.retain(|&id| uses[id] > 0 || self.temporaries[id].node.is_none());
            if node.is_needed() {
                node.arguments.iter().flatten().filter_map(|source| source.temporary()).for_each(|id| uses[id] += 1);
            }
        }
        uses
    }

    /// The node that gives `source`, if nothing else uses it.
    fn only_for(&self, source: Source, uses: &[usize]) -> Option<&Node> {
        let id = source.temporary().filter(|&id| uses[id] == 1 && !source.is_absolute)?;
        Some(&self.nodes[self.temporaries[id].node?]).filter(|node| node.results == [id])
    }

    fn fold_product(&mut self, index: usize, uses: &[usize]) {
        let [a, b] = [0, 1].map(|side| self.nodes[index].arguments[side][0]);
        // The later product first, so that a sum of products becomes a chain.
        let sides = if a.temporary() > b.temporary() { [(a, b), (b, a)] } else { [(b, a), (a, b)] };
        for (product, rest) in sides {
            let node = self.only_for(product, uses).filter(|node| node.opcode == self.set.multiply && !node.saturates);
            if let Some(Node { arguments, .. }) = node {
                let factor = if product.is_negated { arguments[1][0].negated() } else { arguments[1][0] };
                self.nodes[index].arguments = vec![arguments[0].clone(), vec![factor], vec![rest]];
                self.nodes[index].opcode = self.set.multiply_add;
                return;
            }
        }
    }

    fn fold_saturation(&mut self, index: usize, uses: &[usize]) {
        let source = self.nodes[index].arguments[0][0];
        if let Some(Node { opcode, arguments, .. }) = self.only_for(source, uses).cloned()
            && opcode.has(Opcode::SATURATES)
            && opcode.form != Form::Fetch
            && !source.is_negated
        {
            (self.nodes[index].opcode, self.nodes[index].arguments) = (opcode, arguments);
        }
    }
}

impl Node {
    pub(super) fn is_needed(&self) -> bool {
        !self.results.is_empty() || self.output.is_some() || !self.opcode.form.has_result()
    }
}
