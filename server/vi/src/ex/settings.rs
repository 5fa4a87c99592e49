//! `:set`, for the few options that change a result. They end with the script.

use crate::engine::{Engine, Indent};
use crate::fault::{Fault, Outcome};
use crate::text::chars::{self, TAB_STOP};

/// Options that are as stet has them already, or that only concern a screen.
const HARMLESS: &str = "paste nopaste noai noautoindent nosi nosmartindent nocindent nocp nocompatible magic ws \
    wrapscan nu number nonu nonumber hls hlsearch nohls nohlsearch nomore noswapfile nobackup";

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
