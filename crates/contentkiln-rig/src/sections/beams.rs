//! Beams that only respond to force: plain ones and shock absorbers.

use super::prelude::*;

keywords!(Beam, Shock, Shock2, Shock3);

section! {
    /// A spring between two nodes.
    pub struct Beam: Keyword::section("beams") {
        nodes: [NodeRef; 2],
        /// `i` is invisible, `r` only pulls like a rope, `s` only pushes like a support.
        options: Options<{ letters("irs") }, { letters("v") }> = Options::default(),
        /// How many times its length a support stretches before it breaks.
        break_limit: Option<i32> = None => if |beam| beam.options.has('s'),
    } impl {
        fn build(&self, rig: &mut Builder) {
            rig.join(&self.nodes, None);
        }
    }

    /// A shock absorber.
    pub struct Shock: Keyword::section("shocks") {
        nodes: [NodeRef; 2],
        spring: f32,
        damping: f32,
        short_bound: f32,
        long_bound: f32,
        precompression: f32,
        /// `i` is invisible, `L` and `R` stabilise that side, `m` has its bounds in metres.
        options: Options<{ letters("iLRm") }, { letters("nv") }> = Options::default(),
    } impl {
        fn build(&self, rig: &mut Builder) {
            rig.join(&self.nodes, Some([self.spring, self.damping]));
        }
    }

    /// One direction of a [`Shock2`].
    pub struct ProgressiveStroke { spring: f32, damping: f32, spring_progression: f32, damping_progression: f32 }

    /// A shock absorber that stiffens towards its bounds.
    pub struct Shock2: Keyword::section("shocks2") {
        nodes: [NodeRef; 2],
        inward: ProgressiveStroke,
        outward: ProgressiveStroke,
        short_bound: f32,
        long_bound: f32,
        precompression: f32,
        /// `i` is invisible, `s` has soft bump stops, `m` and `M` have relative and absolute bounds in metres.
        options: Options<{ letters("ismM") }, { letters("nv") }> = Options::default(),
    } impl {
        fn build(&self, rig: &mut Builder) {
            rig.join(&self.nodes, Some([self.inward.spring, self.inward.damping]));
        }

        fn check(&self, check: &mut Check) {
            check_not_negative(check);
        }
    }

    /// One direction of a [`Shock3`].
    pub struct SplitStroke { spring: f32, damping: f32, slow_damping: f32, split_speed: f32, fast_damping: f32 }

    /// A shock absorber whose damping depends on its speed.
    pub struct Shock3: Keyword::section("shocks3") {
        nodes: [NodeRef; 2],
        inward: SplitStroke,
        outward: SplitStroke,
        short_bound: f32,
        long_bound: f32,
        precompression: f32,
        /// `i` is invisible, `m` and `M` have relative and absolute bounds in metres.
        options: Options<{ letters("imM") }, { letters("nv") }> = Options::default(),
    } impl {
        fn build(&self, rig: &mut Builder) {
            rig.join(&self.nodes, Some([self.inward.spring, self.inward.damping]));
        }

        fn check(&self, check: &mut Check) {
            check_not_negative(check);
        }
    }
}

fn check_not_negative(check: &mut Check) {
    for (name, value) in check.entry().fields() {
        check.require(!matches!(value, Value::Number(number) if number < -0.8), &name, "must not be negative");
    }
}
