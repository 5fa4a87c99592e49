//! Ex commands: finds each one's name and range, and hands it on.

mod global;
mod lines;
mod range;
mod settings;
mod sort;
mod strings;
mod substitute;

use crate::engine::Engine;
use crate::fault::{Fault, Kind, Outcome, brief};
use crate::keys::ESC;
use crate::limits;
use crate::text::Pos;
use range::{Range, take};

/// Each command's name, and how many of its letters are enough.
#[rustfmt::skip]
const NAMES: &[(&str, usize)] = &[
    ("append", 1), ("change", 1), ("copy", 2), ("delete", 1), ("execute", 3), ("global", 1), ("insert", 1), ("join", 1),
    ("k", 1), ("keepjumps", 5), ("keeppatterns", 5), ("let", 3), ("list", 1), ("move", 1), ("mark", 2),
    ("nohlsearch", 3), ("normal", 4), ("number", 2), ("print", 1), ("put", 2), ("quit", 1), ("qall", 2), ("read", 1),
    ("redo", 3), ("substitute", 1), ("set", 2), ("setlocal", 4), ("silent", 3), ("sort", 3), ("symbol", 3), ("t", 1),
    ("undo", 1), ("update", 2), ("vglobal", 1), ("write", 1), ("wall", 2), ("wq", 2), ("wqall", 3), ("xit", 1),
    ("xall", 2), ("yank", 1),
];

fn take_name<'t>(text: &mut &'t str) -> Outcome<&'t str> {
    let letters = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    let length =
        if letters == 0 { usize::from(text.starts_with(['&', '~', '<', '>', '=', '#', '!'])) } else { letters };
    let typed = &text[..length];
    let known = NAMES.iter().find(|(name, least)| length >= *least && name.starts_with(typed));
    let (name, length) = match known {
        Some((name, _)) => (*name, length),
        None if letters == 0 => (typed, length),
        None if letters == 2 && typed.starts_with('k') => ("k", 1),
        None => {
            let hint = match typed {
                "e" | "edit" | "b" | "bn" | "argdo" | "bufdo" | "saveas" => "a script works on one file",
                "call" | "if" | "for" | "while" | "lua" => {
                    "there is no Vimscript or Lua: use `:g`, `:s`, `:a` or a macro"
                }
                _ => "it has s g v d y pu m t j > < sort normal a i c p r sym",
            };
            return Err(Fault::refused(format!("`:{typed}` is not a command that stet has")).hint(hint));
        }
    };
    *text = &text[length..];
    Ok(name)
}

/// Takes the text up to the next `|`.
fn take_argument<'t>(text: &mut &'t str) -> &'t str {
    let (argument, rest) = text.split_at(text.find('|').unwrap_or(text.len()));
    *text = rest;
    argument.trim()
}

impl Engine<'_> {
    /// Runs a line of commands with `|` between them.
    pub fn ex(&mut self, line: &str) -> Outcome {
        self.nested(|this| this.ex_commands(line))
    }

    fn nested(&mut self, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if self.running.depth > limits::DEPTH {
            return Err(limits::passed(format!("{} nested commands", limits::DEPTH)));
        }
        self.running.depth += 1;
        let done = run(self);
        self.running.depth -= 1;
        done
    }

    fn ex_commands(&mut self, mut text: &str) -> Outcome {
        loop {
            self.ex_command(&mut text)?;
            self.settle_cursor();
            self.check_limits()?;
            text = text.trim_start_matches([' ', '\t', ESC]);
            if text.is_empty() || text.starts_with('"') {
                return Ok(());
            }
            if take(&mut text, |next| next == '|').is_none() {
                let fault = Fault::refused(format!("`{}` is left over after the command", brief(text)));
                return Err(fault.hint("put `|` or a line break between commands"));
            }
        }
    }

    fn ex_command(&mut self, text: &mut &str) -> Outcome {
        *text = text.trim_start_matches([' ', '\t', ':']);
        let range = self.range(text)?;
        *text = text.trim_start();
        let name = take_name(text)?;
        let has_delimiter = matches!(name, "substitute" | "vglobal");
        let bang = !has_delimiter && take(text, |next| next == '!').is_some();
        if !matches!(name, "append" | "insert" | "change") {
            *text = text.trim_start();
        }
        let mut substituted_line = None;
        match name {
            "" if range.given == 0 => return Ok(()),
            "" => self.go_to_first_non_blank(range.last),
            "substitute" | "&" | "~" => substituted_line = self.substitute(range, name, text)?,
            "global" | "vglobal" => self.global(range, name == "global" && !bang, std::mem::take(text))?,
            "normal" => self.normal(range, std::mem::take(text))?,
            "sort" => self.sort(range, bang, text)?,
            "symbol" => self.go_to_symbol(take_argument(text))?,
            "!" => return Err(Fault::no_shell()),
            "silent" | "keepjumps" | "keeppatterns" => return self.modified(name, bang, text),
            "execute" => return self.ex(&strings::take_joined(text)?),
            "let" => self.set_register(text)?,
            "set" | "setlocal" => return self.set(take_argument(text)),
            "nohlsearch" => return Ok(()),
            "undo" => self.undo()?,
            "redo" => self.redo()?,
            "k" | "mark" => {
                let line = self.lines(range)?.last;
                self.set_mark(take(text, |_| true).unwrap_or(' '), self.buffer.first_non_blank(line))?;
                self.state.goal = None;
            }
            "write" | "wall" | "wq" | "wqall" | "xit" | "xall" | "update" | "quit" | "qall" => {
                return self.write_or_quit(name, bang, range, take_argument(text));
            }
            _ => self.line_command(name, bang, range, text)?,
        }
        if self.global.is_none() && self.input.is_direct() {
            self.previous.ex_ran(matches!(name, "" | "symbol"), substituted_line);
        }
        Ok(())
    }

    /// Runs one command under `:silent` or the like. Those after a `|` are not under it.
    fn modified(&mut self, modifier: &str, bang: bool, text: &mut &str) -> Outcome {
        let search = (modifier == "keeppatterns").then(|| self.state.search.clone());
        let forgave = self.running.forgives_no_match;
        self.running.forgives_no_match |= bang;
        let done = self.nested(|this| this.ex_command(text));
        self.running.forgives_no_match = forgave;
        if let Some(search) = search {
            self.state.search = search;
        }
        match done {
            // As in Vim, a failure ends the line, forgiven or not.
            Err(fault) if bang && fault.kind != Kind::Refused => {
                *text = "";
                Ok(())
            }
            done => done,
        }
    }

    fn write_or_quit(&mut self, name: &str, bang: bool, range: Range, argument: &str) -> Outcome {
        if argument.starts_with('!') {
            return Err(Fault::no_shell());
        }
        if range.given > 0 || !matches!(argument.trim_end_matches(ESC), "" | "%") {
            return Err(
                Fault::refused("a script writes only its own file, whole").hint("make another with `@@@ create`")
            );
        }
        if !name.starts_with('q') {
            self.running.written_version = self.history.version;
        } else if bang && self.running.written_version != self.history.version {
            return Err(Fault::refused("`:q!` would throw the changes away").hint("leave it out, or use a dry run"));
        }
        self.note("`:w` and `:q` do nothing: the script's end saves");
        Ok(())
    }

    /// Puts the cursor at a line's very start, as commands that visit lines do.
    fn visit(&mut self, line: usize) {
        self.place_cursor(Pos::new(line.min(self.buffer.last()), 0));
    }
}
