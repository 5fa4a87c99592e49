//! Time and memory, beside the peers, in one run. Guards are on, and every result is checked.

mod draw;
mod edits;
mod files;
mod front_end;
mod growth;
mod languages;
mod matrix;
mod memory;
mod peers;
mod reading;
mod timing;
mod tree;

use std::cell::LazyCell;

fn main() {
    let tree = LazyCell::new(|| files::tree(files::TREE_FILES));
    stet_tests::report::run_sections(&[
        ("edits", &peers::edits),
        ("vi", &peers::vi),
        ("outline", &peers::outline),
        ("rewrite", &peers::rewrite),
        ("lsp", &peers::lsp),
        ("languages", &languages::languages),
        ("growth", &growth::growth),
        ("memory", &memory::memory),
        ("tree", &|| tree::tree(&tree.0, &tree.1)),
        ("reading", &|| reading::reading(&tree.0)),
        ("matrix", &matrix::matrix),
        ("earlier", &matrix::earlier),
    ]);
}
