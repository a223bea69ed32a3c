// Each of the four functions that Rust allocates by. With `--cfg own`, the program has an allocator
// of its own, whose realloc does not use every parameter.
use std::hint::black_box;

#[cfg(own)]
mod own {
    use std::alloc::{GlobalAlloc, Layout};

    extern "C" {
        fn malloc(size: usize) -> *mut u8;
        fn realloc(block: *mut u8, size: usize) -> *mut u8;
        fn free(block: *mut u8);
    }

    struct Checked;

    unsafe impl GlobalAlloc for Checked {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            malloc(layout.size())
        }

        unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
            free(block)
        }

        unsafe fn realloc(&self, block: *mut u8, _: Layout, size: usize) -> *mut u8 {
            assert_ne!(size, 77, "{block:?} may not have {size} bytes");
            realloc(block, size)
        }
    }

    #[global_allocator]
    static ALLOCATOR: Checked = Checked;
}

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
