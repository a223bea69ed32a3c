// Each of the four functions that Rust allocates by.
use std::hint::black_box;

#[inline(never)]
fn in_boxes() {
    for i in 0..100u64 {
        black_box(Box::new(i));
    }
}

#[inline(never)]
fn in_growth() {
    let mut bytes = black_box(vec![0u8; 1000]);
    bytes.reserve_exact(50000);
    std::mem::forget(black_box(bytes));
}

fn main() {
    in_boxes();
    in_growth();
}
