//! The options that `:set` changes.

use std::ops::Range;

use crate::text::chars::TAB_STOP;

#[derive(Default)]
pub struct Settings {
    pub ignore_case: bool,
    pub indent: Option<Indent>,
}

#[derive(Clone, Copy)]
pub struct Indent {
    /// In screen columns.
    pub step: usize,
    pub tabs: bool,
}

impl Indent {
    /// The blanks that fill these screen columns.
    pub fn fill(self, columns: Range<usize>) -> String {
        let tabs = if self.tabs { columns.end / TAB_STOP - columns.start / TAB_STOP } else { 0 };
        "\t".repeat(tabs) + &" ".repeat(if tabs > 0 { columns.end % TAB_STOP } else { columns.len() })
    }
}
