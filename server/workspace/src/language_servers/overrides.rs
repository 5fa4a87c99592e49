//! Asks whether a base from outside the project has a member too: with its definitions hidden, where do its uses lead?

use std::sync::Arc;

use serde_json::Value;
use stet_core::references::{Site, Survey, Verdict};
use stet_core::{Edit, Replacement};

use super::doubts::{location_path, location_range, locations, question};
use crate::Workspace;
use crate::live::View;
use crate::refs::{Tree, Uses, by_file};

const MOST_ASKED: usize = 20;

impl Workspace {
    /// `false` unless a server says so.
    pub(crate) fn overrides_outside(&self, tree: &Tree, survey: &Survey, name: &str) -> bool {
        let (definitions, mut uses): (Vec<&Site>, Vec<&Site>) =
            survey.those(Verdict::Sure).partition(|site| site.is_definition);
        uses.truncate(MOST_ASKED);
        let language = tree.view(survey.target.file).source().language();
        let Some(language) = language.filter(|_| !uses.is_empty()) else { return false };
        // It is as long as the name, so that no position moves.
        let width = name.encode_utf16().count();
        let blank = "_".repeat(width);
        let hide = |Uses { view, offsets }| {
            let names = offsets.into_iter().map(|at| Replacement::new(at..at + name.len(), blank.clone()));
            let document = view.document.edited(&view.location.path, &Edit::new(names.collect()).ok()?).ok()?;
            Some(View { document: Arc::new(document), ..view })
        };
        let hidden: Vec<View> = by_file(tree, definitions).into_iter().filter_map(hide).collect();
        let mut answers = Vec::new();
        _ = self.with_server(language.name, tree, |session, deadline| {
            uses.retain(|site| session.row.reads(tree.view(site.file)));
            let views = || uses.iter().map(|site| tree.view(site.file)).chain(tree.unsaved());
            let others = views().filter(|view| hidden.iter().all(|it| it.location.path != view.location.path));
            session.show(hidden.iter().chain(others));
            let questions: Vec<Value> = uses.iter().map(|site| question(tree, site)).collect();
            answers = vec![Value::Null; questions.len()];
            let done = session.connection.requests("textDocument/definition", &questions, &mut answers, deadline);
            session.show(views());
            done
        });
        // A `__getattr__` or an index signature answers for any name.
        let has_name = |location: &Value| {
            let path = location_path(location)?;
            let range = location_range(location)?;
            let length = range["end"]["character"].as_u64()?.checked_sub(range["start"]["character"].as_u64()?)?;
            Some(self.is_foreign(&path) && length == width as u64)
        };
        answers.iter().flat_map(locations).any(|location| has_name(location) == Some(true))
    }
}
