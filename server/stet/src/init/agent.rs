//! From an agent's row to the pieces that set it up.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use serde_json::Value;
use stet_hosts::{Host, files};

use super::block::Block;
use super::entry::{Entry, Syntax};
use super::files::File;
use super::json::Slot;
use super::piece::{Form, Piece, Role};
use super::table::{AGENTS, Agent, Approval, Files, Scope, Shapes};
use crate::guide;

impl clap::ValueEnum for Agent {
    fn value_variants<'a>() -> &'a [Self] {
        &AGENTS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let help = self.host().map_or("Any other agent that reads AGENTS.md and has a shell", |host| host.title);
        Some(PossibleValue::new(self.name).aliases(self.alias).help(help))
    }
}

impl Agent {
    pub fn host(&self) -> Option<&'static Host> {
        Host::named(self.name)
    }

    pub fn files(&self, scope: Scope) -> &Files {
        if matches!(scope, Scope::Project { .. }) { &self.project } else { &self.user }
    }

    pub fn is_in_use(&self, root: &Path) -> bool {
        self.signs.iter().any(|sign| match sign.strip_prefix("$ ") {
            Some(program) => which::which(program).is_ok(),
            None => self.path(sign, Scope::Project { root }).exists(),
        })
    }

    /// All that can be set up in a scope, to start `program`. `allow` puts the approval in the server's entry.
    pub fn pieces(&self, scope: Scope, program: &str, allow: bool) -> Vec<Piece> {
        let mut pieces = Vec::from_iter(self.server(scope, allow).into_iter().chain(self.rules(scope)));
        let Files { hooks, approval, .. } = *self.files(scope);
        let listed = |role, file, blank, shapes: &Shapes| {
            let entry = Entry::new(Syntax::Json(Slot { keys: shapes.keys, in_list: true }), shapes, self, scope);
            Piece::new(role, vec![self.path(file, scope)], blank, Form::Entry(entry))
        };
        let blank = if self.name == "cursor" { "{\n  \"version\": 1\n}\n" } else { "{}\n" };
        pieces.extend(self.hooks.iter().map(|shapes| listed(Role::Hook, hooks, blank, shapes)));
        if hooks.ends_with(".js") {
            let plugin = |role, file, body| {
                let block = Block { comment: ("/*", "*/"), body, owner: self.name, within: usize::MAX };
                Piece::new(role, vec![file], "", Form::Block(block))
            };
            let (file, rules) = (self.path(hooks, scope), include_str!("opencode-permissions.js").to_owned());
            pieces.push(plugin(Role::Permissions, file.with_file_name("stet.permissions.js"), rules));
            let body = format!("const program = {};\n{}", Value::from(program), include_str!("opencode.js"));
            pieces.push(plugin(Role::Hook, file, body));
        }
        if let Approval::Listed(shapes) = &self.approval {
            pieces.push(listed(Role::Approval, approval, "{}\n", shapes));
        }
        pieces
    }

    /// What is needed for stet's tools to run where nobody can be asked. `None` if nothing is, as far as stet can see.
    pub fn missing_approval(&self, root: &Path) -> Option<String> {
        let home = files::expand("~");
        let scopes = [Scope::Project { root }, Scope::User { home: &home }];
        match self.approval {
            Approval::NotNeeded => None,
            Approval::ByHand(how) => Some(how.to_owned()),
            Approval::Listed(Shapes { keys, current, .. }) => {
                let paths = scopes
                    .map(|scope| [self.files(scope).hooks, self.files(scope).approval].map(|it| self.path(it, scope)));
                let server = current.trim_matches('"');
                let allows =
                    |item: &str| item.strip_prefix(server).is_some_and(|rest| ["", "__*", "__edit"].contains(&rest));
                let has_it = |file: &PathBuf| files::strings(at(&files::settings(file), keys)).any(allows);
                (!paths.as_flattened().iter().any(has_it)).then(|| format!("add {current} to `{}`", keys.join(".")))
            }
            Approval::InServer(members) => {
                let wanted = files::parse_json(members).unwrap_or_default();
                let (key, value) = wanted.as_object()?.iter().next()?;
                let has_it = |file: PathBuf| {
                    let config = files::settings(&file);
                    let server = &at(&config, self.server.keys)["stet"];
                    server[key] == *value || server["tools"]["edit"]["approval_mode"] == *value
                };
                let mut paths = scopes.into_iter().flat_map(|scope| self.paths(self.files(scope).server, scope));
                (!paths.any(has_it)).then(|| format!("set `{key}` to {value} in the server's entry"))
            }
        }
    }

    /// Whether another agent that is set up starts stet from the same entry.
    pub fn shares(&self, piece: &Piece, scope: Scope) -> bool {
        let uses_it = |other: &Agent| {
            let is_set_up = |rules: Piece| File::read(rules.file()).is_ok_and(|file| rules.is_in(&file) == Ok(true));
            other.server(scope, false).is_some_and(|it| it.file() == piece.file())
                && other.rules(scope).is_some_and(is_set_up)
        };
        piece.role == Role::Server && AGENTS.iter().filter(|other| other.name != self.name).any(uses_it)
    }

    fn path(&self, template: &str, scope: Scope) -> PathBuf {
        let template = template.trim_start_matches('+');
        let path = match (template.strip_prefix("{user}"), self.host()) {
            (Some(rest), Some(host)) => files::expand(&format!("{}{rest}", host.user_folder)),
            _ => files::expand(template),
        };
        let (Scope::Project { root: top } | Scope::User { home: top }) = scope;
        top.join(path)
    }

    fn paths(&self, templates: &[&str], scope: Scope) -> Vec<PathBuf> {
        templates.iter().map(|template| self.path(template, scope)).collect()
    }

    fn server(&self, scope: Scope, allow: bool) -> Option<Piece> {
        let templates = self.files(scope).server;
        let (syntax, blank) = match templates.first()?.ends_with(".toml") {
            true => (Syntax::Toml, ""),
            false => (Syntax::Json(Slot { keys: self.server.keys, in_list: false }), "{}\n"),
        };
        let mut entry = Entry::new(syntax, &self.server, self, scope);
        if let Approval::InServer(members) = self.approval {
            entry.may_have(members, allow);
        }
        Some(Piece::new(Role::Server, self.paths(templates, scope), blank, Form::Entry(entry)))
    }

    /// Some agents read only the first rules file they find. A new file must never hide one that is in use.
    fn rules(&self, scope: Scope) -> Option<Piece> {
        let templates = self.files(scope).rules;
        let paths = self.paths(templates, scope);
        let would_hide = self.name == "claude" && paths.first()?.with_file_name("AGENTS.md").exists();
        let marked = templates.iter().position(|template| template.starts_with('+'));
        let new_file = if would_hide { paths.len() - 1 } else { marked.unwrap_or(0) };
        let blank = if templates.get(new_file)?.contains("/stet.") { self.front_matter } else { "" };
        let body = guide::RULES.to_owned();
        let block = Block { comment: ("<!--", "-->"), body, owner: self.name, within: self.rules_bytes };
        Some(Piece { new_file, ..Piece::new(Role::Rules, paths, blank, Form::Block(block)) })
    }
}

fn at<'a>(value: &'a Value, keys: &[&str]) -> &'a Value {
    keys.iter().fold(value, |value, key| &value[key])
}
