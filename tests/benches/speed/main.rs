//! Time and memory, beside the peers, in one run. Guards are on, and every result is checked.

mod files;
mod front_end;
mod languages;
mod matrix;
mod memory;
mod peers;
mod reading;
mod timing;

use std::cell::LazyCell;

fn main() {
    let tree = LazyCell::new(files::tree);
    stet_tests::report::run_sections(&[
        ("edits", &peers::edits),
        ("vi", &peers::vi),
        ("outline", &peers::outline),
        ("languages", &languages::languages),
        ("growth", &peers::growth),
        ("memory", &memory::memory),
        ("tree", &|| peers::tree(&tree.0, &tree.1)),
        ("reading", &|| reading::reading(&tree.0)),
        ("matrix", &|| matrix::matrix(&tree.0)),
    ]);
}
