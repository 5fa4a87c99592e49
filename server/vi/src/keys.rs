//! Where keys come from: the script's line, `:normal` and macros, one above the other.

use std::rc::Rc;

use crate::fault::Outcome;
use crate::limits;

pub const ESC: char = '\x1b';
pub const CR: char = '\r';

/// Names that stand for a key everywhere in a script's line.
const EVERYWHERE: &[(&str, char)] = &[("<Esc>", ESC), ("<CR>", CR), ("<lt>", '<')];
/// Names that stand for a key only outside typed text.
const IN_COMMANDS: &[(&str, char)] = &[
    ("<C-a>", '\x01'),
    ("<C-x>", '\x18'),
    ("<C-r>", '\x12'),
    ("<C-v>", '\x16'),
    ("<C-q>", '\x16'),
    ("<C-[>", ESC),
    ("<C-c>", ESC),
    ("<Enter>", CR),
    ("<Space>", ' '),
    ("<Tab>", '\t'),
    ("<BS>", '\x08'),
    ("<Bar>", '|'),
    ("<gt>", '>'),
    ("<Left>", 'h'),
    ("<Down>", 'j'),
    ("<Up>", 'k'),
    ("<Right>", 'l'),
    ("<Home>", '0'),
    ("<End>", '$'),
    ("<Del>", 'x'),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Script,
    Normal,
}

/// Keys that have an end of their own, and the macros that they started.
struct Level {
    origin: Origin,
    own: Reader,
    macros: Vec<Reader>,
    /// The first macro that the last own key started, and how often it and all macros have started since.
    first_macro: Option<Rc<str>>,
    repeats: usize,
    runs: usize,
}

struct Reader {
    keys: Rc<str>,
    at: usize,
    runs_left: usize,
}

#[derive(Default)]
pub struct Input {
    levels: Vec<Level>,
    pub recording: Option<(char, String)>,
}

impl Reader {
    fn rest(&self) -> &str {
        &self.keys[self.at..]
    }

    fn take(&mut self, names: &[&[(&str, char)]]) -> Option<char> {
        let rest = self.rest();
        let first = rest.chars().next()?;
        let starts = |name: &str| rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
        let named = (first == '<').then(|| names.iter().copied().flatten().find(|(name, _)| starts(name))).flatten();
        let (length, key) = named.map_or((first.len_utf8(), first), |&(name, key)| (name.len(), key));
        self.at += length;
        Some(key)
    }
}

impl Level {
    /// Drops or restarts the macros that have run out.
    fn settle(&mut self) {
        while let Some(reader) = self.macros.last_mut().filter(|reader| reader.rest().is_empty()) {
            if reader.runs_left == 0 || reader.keys.is_empty() {
                self.macros.pop();
            } else {
                (reader.at, reader.runs_left) = (0, reader.runs_left - 1);
                self.runs += 1;
                self.repeats += usize::from(self.first_macro.as_ref() == Some(&reader.keys));
            }
        }
    }
}

impl Input {
    pub fn push(&mut self, origin: Origin, keys: &str) -> Outcome {
        if self.levels.len() > limits::DEPTH {
            return Err(limits::passed(format!("{} nested `:normal` commands", limits::DEPTH)));
        }
        let own = Reader { keys: keys.into(), at: 0, runs_left: 0 };
        self.levels.push(Level { origin, own, macros: Vec::new(), first_macro: None, repeats: 0, runs: 0 });
        Ok(())
    }

    pub fn pop(&mut self) {
        self.levels.pop();
    }

    pub fn play(&mut self, keys: Rc<str>, count: usize) {
        let Some(level) = self.levels.last_mut() else { return };
        level.settle();
        level.first_macro.get_or_insert_with(|| keys.clone());
        level.macros.push(Reader { at: keys.len(), keys, runs_left: count });
    }

    /// Ends a macro that has run whole at least once, and says how often it did.
    pub fn stop_repeating(&mut self) -> Option<usize> {
        let level = self.levels.last_mut().filter(|level| level.repeats > 1)?;
        level.macros.clear();
        Some(std::mem::take(&mut level.repeats) - 1)
    }

    pub fn has_more(&mut self) -> Outcome<bool> {
        let Some(level) = self.levels.last_mut() else { return Ok(false) };
        level.settle();
        if level.runs > limits::MACRO_RUNS {
            return Err(limits::passed(format!("{} macro runs", limits::MACRO_RUNS)));
        }
        Ok(!level.macros.is_empty() || !level.own.rest().is_empty())
    }

    /// Whether keys are coming straight from the script's line.
    pub fn is_direct(&self) -> bool {
        matches!(&self.levels[..], [level] if level.macros.is_empty())
    }

    /// What is left of the script's line, as it was written.
    pub fn unread(&self) -> &str {
        self.levels.first().map_or("", |level| level.own.rest())
    }

    /// The next key of a command, or `None` at the line's end.
    pub fn key(&mut self) -> Option<char> {
        self.take(&[EVERYWHERE, IN_COMMANDS], &[IN_COMMANDS])
    }

    /// The next key of typed text.
    pub fn typed(&mut self) -> Option<char> {
        self.take(&[EVERYWHERE], &[])
    }

    fn take(&mut self, in_script: &[&[(&str, char)]], elsewhere: &[&[(&str, char)]]) -> Option<char> {
        let level = self.levels.last_mut()?;
        level.settle();
        if let Some(reader) = level.macros.last_mut() {
            return reader.take(elsewhere);
        }
        (level.first_macro, level.repeats, level.runs) = (None, 0, 0);
        if level.origin == Origin::Normal {
            return level.own.take(elsewhere);
        }
        let key = level.own.take(in_script)?;
        self.record(key);
        Some(key)
    }

    /// Adds a key to the macro being recorded. The line's end is recorded as the key that it stood for.
    pub fn record(&mut self, key: char) {
        let direct = self.is_direct();
        if let Some((_, keys)) = self.recording.as_mut().filter(|_| direct) {
            keys.push(key);
        }
    }

    /// A search or an ex command, up to `<CR>` or the line's end.
    pub fn command_line(&mut self) -> String {
        let mut line = String::new();
        loop {
            match self.typed() {
                // In `:exe "normal …"`, `\<CR>` is part of the string.
                Some(CR) if line.ends_with('\\') && line.contains('"') => line.push(CR),
                Some(CR | '\n') => return line,
                Some(key) => line.push(key),
                None => {
                    self.record(CR);
                    return line;
                }
            }
        }
    }
}

/// Keys as a script would write them.
pub fn written(keys: &str) -> String {
    let name = |key| EVERYWHERE.iter().chain(IN_COMMANDS).find(|named| named.1 == key && char::is_control(key));
    keys.chars().map(|key| name(key).map_or_else(|| key.to_string(), |named| named.0.to_owned())).collect()
}
