//! Teaches the reader a `winches` section, whose rows are beams and name a sound.

use contentkiln_rig::extend::{Builder, Check, Keyword};
use contentkiln_rig::{Grammar, NodeRef, section};

section! {
    /// A cable that winds in.
    pub struct Winch: Keyword::section("winches").limit(4, "winches") {
        nodes: [NodeRef; 2],
        speed: f32 = 0.5,
        sound: String as Sound = String::new(),
    } impl {
        fn build(&self, rig: &mut Builder) {
            rig.join(&self.nodes, None);
        }

        fn check(&self, check: &mut Check) {
            check.require(self.speed > 0.0, "speed", "must be positive");
        }
    }
}

fn main() -> contentkiln::Result<()> {
    let source = "Tow truck\nnodes\n0, 0, 0, 0\n1, 2, 0, 0\nwinches\n0, 1, 0, whirr\n";
    let mut vehicle = Grammar::vehicle().with::<Winch>().parse(source);
    for finding in vehicle.check() {
        println!("line {}: {}", finding.line, finding.message);
    }
    vehicle.edit::<Winch>(0, |winch| winch.speed = 2.0)?;
    println!("{} beam, {:?}", vehicle.rig().beams.len(), vehicle.resources());
    print!("{}", String::from_utf8_lossy(vehicle.as_bytes()));
    Ok(())
}
