//! A config entry that starts stet, as a server or a hook: whose it is, and how it is added and removed.

use std::ops::Range;
use std::path::Path;

use serde_json::Value;

use super::ledger::{Before, Spots};
use super::{json, lines, toml};

pub struct Entry {
    pub syntax: Syntax,
    /// The entry for a given program.
    pub value: Box<dyn Fn(&str) -> Value>,
    /// A JSON pointer to the program in such an entry.
    pub program_at: &'static str,
    /// Whether the program is the first word of a shell command there.
    pub in_shell: bool,
}

pub enum Syntax {
    Json(json::Slot),
    Toml,
}

pub struct Found {
    range: Range<usize>,
    pub program: String,
    /// Exactly as `stet init` writes it. Any other entry is the user's, and is never changed.
    pub is_plain: bool,
}

impl Found {
    pub fn starts_stet(&self) -> bool {
        is_stet(&self.program)
    }
}

impl Entry {
    pub fn find(&self, text: &str) -> Result<Option<Found>, String> {
        let found = match &self.syntax {
            Syntax::Json(slot) => slot.find(text, |value| self.program(value).is_some_and(|it| is_stet(&it)))?,
            Syntax::Toml => toml::find(text)?,
        };
        Ok(found.map(|(range, value)| {
            let program = self.program(&value).unwrap_or_default();
            Found { range, is_plain: is_stet(&program) && value == (self.value)(&program), program }
        }))
    }

    pub fn add(&self, text: &str, program: &str, spots: &mut Spots) -> Result<String, String> {
        let value = (self.value)(program);
        let Some(found) = self.find(text)? else {
            spots.insert(self.spot(), Before::Nothing);
            return match &self.syntax {
                Syntax::Json(slot) => slot.insert(text, &value, spots),
                Syntax::Toml => toml::insert(text, &value),
            };
        };
        if !found.starts_stet() {
            return Err("it has a `stet` entry of your own, for something else".to_owned());
        }
        if found.is_plain {
            spots.entry(self.spot()).or_insert_with(|| Before::Text(text[found.range.clone()].to_owned()));
        }
        Ok(match &self.syntax {
            _ if !found.is_plain || found.program == program => text.to_owned(),
            Syntax::Json(_) => json::overwrite(text, found.range, &value),
            Syntax::Toml => lines::replace(text, found.range, &toml::table(&value)),
        })
    }

    pub fn remove(&self, text: &str, spots: &mut Spots) -> Result<String, String> {
        let Some(Found { range, is_plain: true, .. }) = self.find(text)? else { return Ok(text.to_owned()) };
        match (spots.remove(&self.spot()), &self.syntax) {
            (Some(Before::Text(before)), _) => Ok(lines::splice(text, range, &before)),
            (_, Syntax::Json(slot)) => slot.delete(text, range, spots),
            (_, Syntax::Toml) => Ok(lines::cut(text, range)),
        }
    }

    fn program(&self, value: &Value) -> Option<String> {
        let written = value.pointer(self.program_at)?.as_str()?;
        if !self.in_shell {
            return Some(written.to_owned());
        }
        let words = shlex::split(written).filter(|words| words.get(1).is_some_and(|word| word == "hook"))?;
        words.into_iter().next()
    }

    fn spot(&self) -> String {
        match &self.syntax {
            Syntax::Json(slot) => slot.spot(slot.keys.len()) + "/stet",
            Syntax::Toml => "/mcp_servers/stet".to_owned(),
        }
    }
}

/// `stet` or `stet.exe` anywhere, or this very program under any name.
fn is_stet(program: &str) -> bool {
    let program = Path::new(program);
    program.file_stem().is_some_and(|stem| stem == "stet") || program.is_absolute() && super::is_this_binary(program)
}
