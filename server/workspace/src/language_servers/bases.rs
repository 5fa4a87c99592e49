//! Reads a base from outside the project: a server completes its members in a few lines added to the file's text.

use std::sync::Arc;

use serde_json::{Value, json};
use stet_core::references::{Exposure, IMPOSED, Survey, Through, Verdict, is_name};
use stet_core::{Edit, Replacement};

use super::connection::{Deadline, Failure};
use super::session::{Session, position, uri};
use crate::Workspace;
use crate::live::View;
use crate::refs::Tree;

const MOST_ASKED: usize = 20;
/// A completion of this kind is just a word of the file.
const TEXT: u8 = 1;

/// What comes before and after a base's name, up to the place to complete, and what ends the code.
type Probe = [&'static str; 3];

const PYTHON: Probe = ["class _(", "):\n    def _(self):\n        self.", "\n"];
const CLASS: Probe = [";(class extends ", " { _() { this.", " } });\n"];
const INTERFACE: Probe = [";(null as unknown as ", ").", ";\n"];

impl Workspace {
    /// A base that has the member is an obstacle, and one that lacks it is no longer a doubt.
    /// A parameter of a method that a base has stays a doubt.
    pub(crate) fn settle_bases(&self, tree: &Tree, survey: &mut Survey, name: &str) {
        let Some(language) = tree.view(survey.target.file).source().language() else { return };
        let is_base = |at: &usize| matches!(survey.exposures[*at].through, Through::Base(_) | Through::ComputedBase(_));
        let asked: Vec<usize> = (0..survey.exposures.len()).filter(is_base).take(MOST_ASKED).collect();
        if asked.is_empty() || probes(language.name).is_empty() || survey.obstacle.is_some() {
            return;
        }
        let mut answers = Vec::new();
        _ = self.with_server(language.name, tree, |session, deadline| {
            let done = asked.iter().try_for_each(|&at| {
                members(session, tree, &survey.exposures[at], deadline).map(|members| answers.push((at, members)))
            });
            session.show(tree.unsaved());
            done
        });
        // A base that syntax can't follow may be the project's own, whose member is then among the doubts.
        let may_be_own = survey.those(Verdict::Doubtful).any(|site| site.is_definition);
        for (at, members) in answers.into_iter().rev().filter(|(_, members)| !members.is_empty()) {
            if !members.iter().any(|member| member == survey.method.as_deref().unwrap_or(name)) {
                survey.exposures.remove(at);
            } else if !may_be_own && survey.method.is_none() {
                survey.obstacle = Some(IMPOSED);
            }
        }
    }
}

fn probes(language: &str) -> &'static [Probe] {
    match language {
        "python" => &[PYTHON],
        "javascript" => &[CLASS],
        "typescript" | "tsx" => &[CLASS, INTERFACE],
        _ => &[],
    }
}

/// None if the server does not know the base.
fn members(session: &mut Session, tree: &Tree, base: &Exposure, deadline: Deadline) -> Result<Vec<String>, Failure> {
    let view = tree.view(base.file);
    let language = view.source().language().filter(|_| session.row.reads(view));
    let (text, mut members) = (view.text().as_str(), Vec::new());
    let spelled = &text[base.range.start..base.range.end + type_arguments(&text[base.range.end..])];
    for [before, after, end] in probes(language.map_or("", |language| language.name)) {
        let added = format!("\n{before}{spelled}{after}");
        let edit = Edit::new(vec![Replacement::new(text.len()..text.len(), format!("{added}{end}"))]).ok();
        let Some(document) = edit.and_then(|edit| view.document.edited(&view.location.path, &edit).ok()) else {
            continue;
        };
        let place = position(document.text(), text.len() + added.len());
        let probed = View { document: Arc::new(document), ..view.clone() };
        session.show(tree.unsaved().filter(|other| other.location.path != view.location.path).chain([&probed]));
        let question = json!({ "textDocument": { "uri": uri(&view.location.path) }, "position": place });
        let answer = session.connection.request("textDocument/completion", question, deadline)?;
        let items = answer.get("items").unwrap_or(&answer).as_array().map_or(&[][..], Vec::as_slice);
        let label = |item: &Value| Some(item["label"].as_str()?.trim_end_matches('?').to_owned());
        members.extend(items.iter().filter(|item| item["kind"] != TEXT).filter_map(label));
    }
    // The probe's own method, and those that every Python object has.
    members.retain(|member| is_name(member) && member != "_" && !member.starts_with("__"));
    Ok(members)
}

/// The length of the `<A, B<C>>` that `text` starts with.
fn type_arguments(text: &str) -> usize {
    let mut depth = 0;
    let closes = |byte: u8| {
        depth += i32::from(byte == b'<') - i32::from(byte == b'>');
        depth == 0
    };
    text.bytes().position(closes).filter(|_| text.starts_with('<')).map_or(0, |last| last + 1)
}
