//! `:set`, for the few options that change a result. They end with the script.

use std::ops::Range;

use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::text::chars::{self, TAB_STOP};

#[derive(Default)]
pub struct Settings {
    pub ignore_case: bool,
    indent: Option<Indent>,
}

#[derive(Clone, Copy)]
pub struct Indent {
    /// In screen columns.
    pub step: usize,
    pub tabs: bool,
}

/// Options that are as stet has them already, or that only concern a screen.
const HARMLESS: &str = "paste nopaste noai noautoindent nosi nosmartindent nocindent nocp nocompatible magic ws \
    wrapscan nu number nonu nonumber hls hlsearch nohls nohlsearch nomore noswapfile nobackup";

impl Indent {
    /// The blanks that fill these screen columns.
    pub fn fill(self, columns: Range<usize>) -> String {
        let tabs = if self.tabs { columns.end / TAB_STOP - columns.start / TAB_STOP } else { 0 };
        "\t".repeat(tabs) + &" ".repeat(if tabs > 0 { columns.end % TAB_STOP } else { columns.len() })
    }
}

impl Engine<'_> {
    pub fn indent(&mut self) -> Indent {
        *self.settings.indent.get_or_insert_with(|| {
            let unit = stet_core::indent::unit(self.source.text());
            Indent { step: chars::width(&unit), tabs: unit == "\t" }
        })
    }

    pub(super) fn set(&mut self, options: &str) -> Outcome {
        for option in options.split_whitespace() {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            let indent = self.indent();
            match (name, value.parse::<u8>()) {
                ("ic" | "ignorecase" | "noic" | "noignorecase", _) => {
                    self.settings.ignore_case = !name.starts_with("no")
                }
                ("et" | "expandtab", _) => self.settings.indent = Some(Indent { tabs: false, ..indent }),
                ("noet" | "noexpandtab", _) => self.settings.indent = Some(Indent { tabs: true, step: TAB_STOP }),
                ("sw" | "shiftwidth", Ok(step @ 1..)) if !indent.tabs => {
                    self.settings.indent = Some(Indent { step: step.into(), ..indent });
                }
                ("sw" | "shiftwidth" | "ts" | "tabstop" | "sts" | "softtabstop", Ok(_)) => {
                    self.note(format!("`{option}` does nothing: where tabs indent, a shift is one tab"));
                }
                _ if HARMLESS.split_whitespace().any(|harmless| harmless == option) => {}
                _ => {
                    return Err(
                        Fault::refused(format!("`{option}` cannot be set")).hint("there are `ic`, `sw` and `et`")
                    );
                }
            }
        }
        Ok(())
    }
}
