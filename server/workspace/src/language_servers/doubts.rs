//! Asks where each doubtful use is defined. A server's list of references would not say what it had missed.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use stet_core::references::{Files, KEYS, Site, Survey, Verdict};

use super::session::{offset, path_of, position, uri};
use crate::Workspace;
use crate::refs::Tree;

/// The folders inside a project that hold other people's code.
const DEPENDENCIES: [&str; 3] = ["node_modules", "site-packages", "vendor"];

impl Workspace {
    /// Gives a note if the server failed.
    pub(crate) fn settle_doubts(&self, tree: &Tree, survey: &mut Survey) -> Option<String> {
        let language = tree.view(survey.target.file).source().language()?;
        let has_scopes = !language.scopes.is_empty();
        // No use says whether two definitions have to keep one name, and of a union a server may give just one side.
        let is_asked =
            |site: &Site| site.verdict == Verdict::Doubtful && !site.is_mixed && !(has_scopes && site.is_definition);
        let mut asked: Vec<usize> = (0..survey.sites.len()).filter(|&at| is_asked(&survey.sites[at])).collect();
        asked.first()?;
        let mut answers = Vec::new();
        let done = self.with_server(language.name, tree, |session, deadline| {
            asked.retain(|&at| session.row.reads(tree.view(survey.sites[at].file)));
            let sites = asked.iter().map(|&at| &survey.sites[at]);
            session.show(sites.clone().map(|site| tree.view(site.file)).chain(tree.unsaved()));
            session.wait_until_loaded(deadline)?;
            answers = vec![Value::Null; asked.len()];
            session.connection.requests(
                "textDocument/definition",
                &Vec::from_iter(sites.map(|site| question(tree, site))),
                &mut answers,
                deadline,
            )
        });
        let definitions = survey.those(Verdict::Sure).filter(|site| site.is_definition);
        let own_names = definitions.filter_map(|site| tree.location(site.file).path.file_prefix()).collect();
        let judge = AnswerJudge { workspace: self, tree, survey, own_names, has_scopes };
        let verdicts: Vec<Verdict> =
            asked.iter().zip(&answers).map(|(&at, answer)| judge.verdict(&survey.sites[at], answer)).collect();
        asked.into_iter().zip(verdicts).for_each(|(at, verdict)| survey.sites[at].verdict = verdict);
        done.err().map(|why| format!("({why}, so more is doubtful)"))
    }

    fn is_foreign(&self, path: &Path) -> bool {
        !path.starts_with(self.root()) || path.iter().any(|folder| DEPENDENCIES.iter().any(|name| folder == *name))
    }
}

fn question(tree: &Tree, site: &Site) -> Value {
    let view = tree.view(site.file);
    json!({ "textDocument": { "uri": uri(&view.location.path) }, "position": position(view.text(), site.range.start) })
}

fn locations(answer: &Value) -> &[Value] {
    answer.as_array().map_or(std::slice::from_ref(answer), Vec::as_slice)
}

/// A server answers with a `Location` or a `LocationLink`, which name their fields differently.
fn location_path(location: &Value) -> Option<PathBuf> {
    path_of(location.get("uri").or(location.get("targetUri"))?)
}

fn location_range(location: &Value) -> Option<&Value> {
    location.get("range").or(location.get("targetSelectionRange"))
}

struct AnswerJudge<'a> {
    workspace: &'a Workspace,
    tree: &'a Tree<'a>,
    survey: &'a Survey,
    /// Of the files that define the symbol, without extensions.
    own_names: HashSet<&'a OsStr>,
    has_scopes: bool,
}

impl AnswerJudge<'_> {
    fn verdict(&self, site: &Site, answer: &Value) -> Verdict {
        let verdicts: Vec<Verdict> =
            locations(answer).iter().map(|location| self.at(location).unwrap_or(Verdict::Doubtful)).collect();
        match verdicts[..] {
            // A literal whose own type is known may still be passed as the symbol's.
            [Verdict::Other, ..]
                if site.group == KEYS && !verdicts.contains(&Verdict::Sure) && self.has_literals(site) =>
            {
                Verdict::Doubtful
            }
            [first, ..] if verdicts.iter().all(|&verdict| verdict == first) => first,
            _ => Verdict::Doubtful,
        }
    }

    fn has_literals(&self, site: &Site) -> bool {
        self.tree.view(site.file).source().language().is_some_and(|language| language.name != "python")
    }

    /// Whose the definition at a location is.
    fn at(&self, location: &Value) -> Option<Verdict> {
        let path = location_path(location)?;
        let is_inside = path.starts_with(self.workspace.root());
        let Some(file) =
            is_inside.then(|| self.tree.paths().binary_search(&self.workspace.root.name(&path)).ok()).flatten()
        else {
            // An installed or built copy of the project is not another's.
            let may_be_ours = self.survey.has_foreign_base || self.own_names.contains(path.file_prefix()?);
            return (self.workspace.is_foreign(&path) && !may_be_ours).then_some(Verdict::Other);
        };
        let range = location_range(location)?;
        let start = offset(self.tree.try_view(file).ok()?.text(), &range["start"])?;
        let sites = &self.survey.sites;
        let site = sites.get(sites.partition_point(|site| (site.file, site.range.start) < (file, start)))?;
        // The name may come after a `#` or a quote.
        (site.file == file && site.range.start <= start + 1).then_some(())?;
        match site.verdict {
            Verdict::Doubtful if !self.has_scopes && self.is_apart(site) => Some(Verdict::Other),
            Verdict::Mention => None,
            // A stub's type may stand for any class of the code that it describes.
            Verdict::Other if [".pyi", ".d.ts"].iter().any(|end| self.tree.paths()[file].ends_with(end)) => None,
            verdict => Some(verdict),
        }
    }

    /// In C and C++, whether a definition can be neither an override of the target nor another declaration of it.
    fn is_apart(&self, site: &Site) -> bool {
        let target = &self.survey.target;
        let is_virtual = |file, at| {
            let text = self.tree.view(file).text();
            text.as_str().contains("virtual") || text.line(text.line_of(at)).contains("override")
        };
        let owner = &target.path[target.path.len().saturating_sub(2)];
        site.group != *owner && !is_virtual(site.file, site.range.start) && !is_virtual(target.file, target.name.start)
    }
}
