//! LZX beside `gzip -6`, on the payloads of the `.xnb` files whose absolute paths follow `--`.

use std::io::{Seek, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use contentkiln::xnb::{Compression, Container, Encoded, Target};

const ROUNDS: usize = 5;

fn main() {
    let paths: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if paths.is_empty() {
        eprintln!("name some .xnb files after `--`");
    }
    for path in paths {
        let file = test_support::read(&path);
        let payload = Container::open(&file).unwrap().payload;
        println!("{path}: {} bytes", payload.len());
        let mut plain = tempfile::tempfile().unwrap();
        plain.write_all(&payload).unwrap();
        report("gzip -6", ROUNDS, || {
            plain.rewind().unwrap();
            Command::new("gzip").arg("-6").stdin(plain.try_clone().unwrap()).output().expect("no gzip").stdout.len()
        });
        for (method, rounds) in [(Compression::Lzx, ROUNDS), (Compression::LzxSmallest, 1)] {
            let mut target = Target::default();
            target.compression = method;
            report(&method.to_string(), rounds, || Encoded::from_payload(&target, payload.to_vec()).unwrap().size());
        }
    }
}

/// Prints the size that `pack` gives, and its best time.
fn report(name: &str, rounds: usize, mut pack: impl FnMut() -> usize) {
    let (mut size, mut best) = (0, Duration::MAX);
    for _ in 0..rounds {
        let start = Instant::now();
        size = pack();
        best = best.min(start.elapsed());
    }
    println!("  {name:12} {size:10} bytes {best:10.1?}");
}
