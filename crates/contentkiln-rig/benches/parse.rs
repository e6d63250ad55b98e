//! Reading to typed rows, and the work that follows it, from 1,000 to 100,000 beams.

use std::fmt::Write;

use contentkiln_rig::Vehicle;
use divan::Bencher;
use divan::counter::BytesCount;

const BEAMS: [usize; 3] = [1_000, 10_000, 100_000];

fn main() {
    divan::main();
}

/// A lattice with five beams a node, and comments as often as real files have them.
fn lattice(beams: usize) -> Vec<u8> {
    let nodes = beams / 5;
    let mut text = String::from("Lattice\nglobals\n1000, 0, paint\nnodes\n");
    for node in 0..nodes {
        let [x, y, z] = [node / 16, node / 4 % 4, node % 4].map(|step| step as f32 * 0.37);
        _ = writeln!(text, "{node}, {x:.3}, {y:.3}, {z:.3}, l");
    }
    text += "beams\n";
    for beam in 0..beams {
        if beam % 20 == 0 {
            text += "; a part of the frame\n";
        }
        let end = (beam / 5 + [1, 3, 4, 16, 17][beam % 5]) % nodes;
        _ = writeln!(text, "{}, {end}{}", beam / 5, if beam % 3 == 0 { ", i" } else { "" });
    }
    text.into()
}

fn on_parsed<T>(bencher: Bencher, beams: usize, work: impl Fn(&Vehicle) -> T) {
    let vehicle = Vehicle::parse(lattice(beams));
    bencher.counter(BytesCount::of_slice(vehicle.as_bytes())).bench_local(|| work(&vehicle));
}

#[divan::bench(args = BEAMS)]
fn parse(bencher: Bencher, beams: usize) {
    on_parsed(bencher, beams, |vehicle| Vehicle::parse(vehicle.as_bytes()));
}

#[divan::bench]
#[ignore = "needs ../shared/corpus"]
fn parse_real_files(bencher: Bencher) {
    let folder = test_support::corpus("truck");
    let paths =
        contentkiln_rig::EXTENSIONS.iter().flat_map(|end| test_support::files_under(&folder, &format!(".{end}")));
    let files: Vec<_> = paths.map(test_support::read).collect();
    bencher
        .counter(BytesCount::new(files.iter().map(Vec::len).sum::<usize>()))
        .bench_local(|| files.iter().for_each(|file| _ = divan::black_box(Vehicle::parse(&file[..]))));
}

#[divan::bench(args = BEAMS, sample_count = 10)]
fn check(bencher: Bencher, beams: usize) {
    on_parsed(bencher, beams, Vehicle::check);
}

#[divan::bench(args = BEAMS, sample_count = 10)]
fn format(bencher: Bencher, beams: usize) {
    on_parsed(bencher, beams, Vehicle::formatted);
}
