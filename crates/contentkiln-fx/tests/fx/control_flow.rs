//! Branches and loops whose course differs from pixel to pixel, against the same code in Rust.

use crate::opengl::BACKGROUND;
use crate::{assert_draws_everywhere, effect, with_technique};

/// `body` sees the pixel's number `n`, from 0 to 15, and returns a number.
#[track_caller]
fn assert_computes(body: &str, expected: impl Fn(i32) -> i32) {
    let text = format!(
        "float Weights[4];
        float F(int n) {{ {body} }}
        float4 Main(float2 at : TEXCOORD0) : COLOR {{
            int n = (int)(at.x * 4) + 4 * (int)(at.y * 4);
            return float4(F(n), F(15 - n), 0, 1);
        }}"
    );
    assert_draws_everywhere(&text, &[("Weights", &[1.0, 10.0, 100.0, 1000.0])], |u, v| {
        let n = (u * 4.0) as i32 + 4 * (v * 4.0) as i32;
        [expected(n) as f32, expected(15 - n) as f32, 0.0, 1.0]
    });
}

#[test]
fn branches_and_early_returns() {
    let body = "int x = 1; if (n < 3) return 100; else if (n < 6) x = 2;
        else { if (n == 9) return 200; x += n; } x *= 2; return x;";
    assert_computes(body, |n| match n {
        ..3 => 100,
        3..6 => 4,
        9 => 200,
        _ => 2 * (n + 1),
    });
}

#[test]
fn switch_with_fall_through_and_a_default_in_the_middle() {
    let body = "int x = 0;
        switch (n) { case 1: x += 1; case 2: x += 2; break; default: x = 50; case 7: x += 7; break; case 8: return -1; }
        return x;";
    assert_computes(body, |n| match n {
        1 => 3,
        2 => 2,
        7 => 7,
        8 => -1,
        _ => 57,
    });
}

#[test]
fn unrolled_loops_that_some_pixels_leave() {
    let body = "float sum = 0; int i;
        for (i = 0; i < 4; i++) { if (i == n % 4) continue; if (i > n / 4) break; sum += Weights[i]; }
        return sum * 10 + i;";
    assert_computes(body, |n| {
        let end = (0..4).find(|&i| i != n % 4 && i > n / 4).unwrap_or(4);
        (0..end).filter(|&i| i != n % 4).map(|i| 10i32.pow(i as u32)).sum::<i32>() * 10 + end
    });
    assert_computes("for (int i = 0; i < 9; i++) if (i * 2 >= n) return i; return -1;", |n| (n + 1) / 2);
}

#[test]
fn loops_of_unknown_length() {
    assert_computes("int a = 0, b = 1; while (n-- > 0) { int t = a; a = b; b += t; } return a;", |n| {
        (0..n).fold((0, 1), |(a, b), _| (b, a + b)).0
    });
    assert_computes(
        "int rounds = 0; do { rounds++; if (n == 9) continue; } while ((n -= 4) > 0); return rounds;",
        |n| ((n + 3) / 4).max(1),
    );
    assert_computes("int a = 1, b = 2; for (int i = 0; i < n; i++) { int t = a; a = b; b = t; } return a;", |n| {
        1 + n % 2
    });
    assert_computes(
        "int x = 0; for (int i = 0; i < n; i++) if (i > 2) x = 5; return x;",
        |n| if n > 3 { 5 } else { 0 },
    );
    assert_computes(
        "n += 1; int steps = 0; for (;;) { if (n == 1) return steps; n = n % 2 ? 3 * n + 1 : n / 2; steps++; }",
        |n| {
            std::iter::successors(Some(n + 1), |n| Some(if n % 2 == 1 { 3 * n + 1 } else { n / 2 }))
                .position(|n| n == 1)
                .unwrap() as i32
        },
    );
}

#[test]
fn unroll_with_a_count_ends_any_loop() {
    let body = "float sum = 0; [unroll(3)] for (int i = 0; i < n; i++) { if (n == 9) continue; sum += Weights[i];
        } return sum + i;";
    assert_computes(body, |n| if n == 9 { 3 } else { [0, 2, 13, 114][n.min(3) as usize] });
    assert_computes("[unroll(2)] for (int i = 0; i < 4; i++) n += Weights[i]; return n;", |n| n + 11);
}

#[test]
fn nested_loops_with_jumps() {
    let body = "float sum = 0;
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < 3; j++) { if (j > i) break; sum += Weights[j]; }
            for (int j = i; j < n; j++) { if (j == 12) return -sum; if (j % 2) continue; sum += 1; }
        }
        return sum + i;";
    assert_computes(body, |n| {
        let round = |i: i32| [1, 11, 111][i.min(2) as usize] + (i..n).filter(|j| j % 2 == 0).count() as i32;
        if n > 12 { -7 } else { (0..n).map(round).sum::<i32>() + n }
    });
}

#[test]
fn a_long_loop_stays_a_loop_and_runs_to_its_end() {
    let body = "float sum = 0; for (int i = 0; i < 2000; i++) sum += n; return sum;";
    assert_computes(body, |n| 2000 * n);
    let text = with_technique(&format!("float n; float4 Main() : COLOR {{ {body} }}"));
    assert!(effect(&text).shaders[0].code.len() < 2000);
}

#[test]
fn clip_and_discard() {
    let text = "void Drop(float v) { if (v > 0.75) discard; }
        float4 Main(float2 at : TEXCOORD0) : COLOR { clip(at - 0.25); Drop(at.y); return 1; }";
    assert_draws_everywhere(
        text,
        &[],
        |u, v| if u < 0.25 || !(0.25..=0.75).contains(&v) { BACKGROUND } else { [1.0; 4] },
    );
}
