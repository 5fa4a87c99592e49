//! A config entry of stet's, such as a server or a hook: whose it is, and how it is added and removed.

use std::ops::Range;
use std::path::Path;

use serde_json::Value;

use super::ledger::{Before, Spots};
use super::table::{Agent, Scope, Shapes};
use super::{json, lines, shell, toml};

/// Stands for the program in a shape: as a whole string, or as the first word of a shell command.
const PROGRAM: &str = "PROGRAM";

pub struct Entry {
    syntax: Syntax,
    /// The first is the one to write. Those up to `current` are left as they are.
    shapes: Vec<Value>,
    current: usize,
    in_powershell: bool,
}

pub enum Syntax {
    Json(json::Slot),
    Toml,
}

pub struct Found {
    range: Range<usize>,
    /// `None` for an entry that starts no program.
    pub program: Option<String>,
    /// Which of stet's shapes it has. Any other entry is the user's, and is never changed.
    shape: Option<usize>,
    pub is_outdated: bool,
    value: Value,
}

impl Found {
    pub fn starts_stet(&self) -> bool {
        self.program.as_deref().is_none_or(is_stet)
    }

    pub fn is_plain(&self) -> bool {
        self.shape.is_some()
    }
}

impl Entry {
    pub fn new(syntax: Syntax, shapes: &Shapes, agent: &Agent, scope: Scope) -> Self {
        let scope = if matches!(scope, Scope::User { .. }) { "--global " } else { "" };
        let texts = [shapes.current].into_iter().chain(shapes.earlier.iter().copied());
        let shapes = texts.map(|text| parse(&text.replace("SCOPE ", scope))).collect();
        // Claude Code brings Git Bash.
        Self { syntax, shapes, current: 1, in_powershell: cfg!(windows) && agent.name != "claude" }
    }

    /// Takes the entry with these further members for stet's own too, and writes them if they are wanted.
    pub fn may_have(&mut self, members: &str, are_wanted: bool) {
        let both = [self.shapes[0].clone(), parse(members)];
        let larger =
            both.iter().filter_map(Value::as_object).flatten().map(|(key, value)| (key.clone(), value.clone()));
        self.shapes.insert(usize::from(!are_wanted), larger.collect());
        self.current += usize::from(!are_wanted);
    }

    pub fn find(&self, text: &str) -> Result<Option<Found>, String> {
        let is_stets = |value: &Value| self.split(value).0.map_or(*value == self.shapes[0], |it| is_stet(&it));
        let found = match &self.syntax {
            Syntax::Json(slot) => slot.find(text, is_stets)?,
            Syntax::Toml => toml::find(text)?,
        };
        Ok(found.map(|(range, value)| {
            let (program, rest) = self.split(&value);
            let shape = self.shapes.iter().position(|shape| *shape == rest).filter(|_| is_stets(&value));
            Found { range, program, shape, is_outdated: shape.is_some_and(|it| it >= self.current), value }
        }))
    }

    pub fn add(&self, text: &str, program: &str, spots: &mut Spots) -> Result<String, String> {
        let Some(found) = self.find(text)? else {
            spots.insert(self.spot(), Before::Nothing);
            return match &self.syntax {
                Syntax::Json(slot) => slot.insert(text, &self.filled(0, program), spots),
                Syntax::Toml => toml::insert(text, &self.filled(0, program)),
            };
        };
        if !found.starts_stet() {
            return Err("it has a `stet` entry of your own, for something else".to_owned());
        }
        let Some(shape) = found.shape else { return Ok(text.to_owned()) };
        spots.entry(self.spot()).or_insert_with(|| Before::Text(text[found.range.clone()].to_owned()));
        let value = self.filled(if found.is_outdated { 0 } else { shape }, program);
        Ok(match &self.syntax {
            _ if value == found.value => text.to_owned(),
            Syntax::Json(_) => json::overwrite(text, found.range, &value),
            Syntax::Toml => lines::replace(text, found.range, &toml::table(&value)),
        })
    }

    pub fn remove(&self, text: &str, spots: &mut Spots) -> Result<String, String> {
        let Some(Found { range, shape: Some(_), program, .. }) = self.find(text)? else { return Ok(text.to_owned()) };
        match (spots.remove(&self.spot()), &self.syntax) {
            (Some(Before::Text(before)), _) => Ok(lines::splice(text, range, &before)),
            // An approval looks the same whoever gave it.
            (None, _) if program.is_none() => Ok(text.to_owned()),
            (_, Syntax::Json(slot)) => slot.delete(text, range, spots),
            (_, Syntax::Toml) => Ok(lines::cut(text, range)),
        }
    }

    fn filled(&self, shape: usize, program: &str) -> Value {
        let mut value = self.shapes[shape].clone();
        if let Some(Value::String(text)) = program_at(&value).and_then(|pointer| value.pointer_mut(&pointer)) {
            let word = if text == PROGRAM { program.to_owned() } else { shell::start(program, self.in_powershell) };
            *text = text.replacen(PROGRAM, &word, 1);
        }
        value
    }

    /// The program that an entry starts, and the entry with the placeholder for it. The program is empty if it is not
    /// where stet would have put it.
    fn split(&self, value: &Value) -> (Option<String>, Value) {
        let mut rest = value.clone();
        let Some(pointer) = program_at(&self.shapes[0]) else { return (None, rest) };
        let Some(Value::String(text)) = rest.pointer_mut(&pointer) else { return (Some(String::new()), rest) };
        let (program, arguments) = match self.shapes[0].pointer(&pointer).is_some_and(|it| it == PROGRAM) {
            true => (text.clone(), String::new()),
            false => shell::split(text).filter(|(_, rest)| rest.starts_with(" hook ")).unwrap_or_default(),
        };
        *text = format!("{PROGRAM}{arguments}");
        (Some(program), rest)
    }

    fn spot(&self) -> String {
        match &self.syntax {
            Syntax::Json(slot) => slot.spot(slot.keys.len()) + "/stet",
            Syntax::Toml => "/mcp_servers/stet".to_owned(),
        }
    }
}

fn parse(shape: &str) -> Value {
    serde_json::from_str(shape).expect("the table of agents holds JSON")
}

/// A JSON pointer to the string that holds the placeholder.
fn program_at(shape: &Value) -> Option<String> {
    match shape {
        Value::String(text) => text.starts_with(PROGRAM).then(String::new),
        Value::Array(list) => list.iter().enumerate().find_map(|(key, it)| Some(format!("/{key}{}", program_at(it)?))),
        Value::Object(members) => members.iter().find_map(|(key, it)| Some(format!("/{key}{}", program_at(it)?))),
        _ => None,
    }
}

/// `stet` or `stet.exe` anywhere, or this very program under any name.
fn is_stet(program: &str) -> bool {
    let program = Path::new(program);
    program.file_stem().is_some_and(|stem| stem == "stet") || program.is_absolute() && super::is_this_binary(program)
}
