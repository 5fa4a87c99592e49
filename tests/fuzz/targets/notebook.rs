//! Reads a notebook, edits its cells and takes that back. The input is its JSON, a NUL and the cells' new text.

#![no_main]

use std::path::Path;

use stet_core::{Document, Edit, Text};

// libFuzzer's hook would abort on a parser's panic too, which stet catches. Any other panic is still a find.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |input: &str| {
    let (json, text) = input.split_once('\0').unwrap_or((input, ""));
    let path = Path::new("a.ipynb");
    let Ok(before) = Document::decode(path, json.into(), None) else { return };
    if before.notebook().is_none() {
        return;
    }
    assert_eq!(before.edited(path, &Edit::default()).unwrap().bytes(), before.bytes());

    let between = |from: &Text, to: &Text| Edit::between(from.as_str(), to.as_str()).minimal(from.as_str());
    let edit = between(before.text(), &Text::new(text));
    let Ok(after) = before.edited(path, &edit) else { return };
    assert!(after.notebook().is_some());
    before.source().broken_by(&edit, after.source());
    after.source().identifiers("x");
    for symbol in after.source().symbols() {
        assert!(after.text().as_str().get(symbol.span.clone()).is_some());
    }

    let back = after.edited_back(Some([&before, &after]), path, &between(after.text(), before.text())).unwrap();
    // A lone CR that comes to stand before a new LF reads as a line's ending.
    if !before.text().as_str().contains('\r') && !text.contains('\r') {
        assert_eq!(back.text(), before.text());
    }
});
