//! Old/new replacement: each edit quotes text that occurs once, or asks for every occurrence.

use stet_core::Hunk;
use stet_tests::corpus::Change;

use crate::diff::{Diff, join_cheapest};
use crate::words::{Grain, cheapest, tokens};
use crate::{Bill, Case};

/// About the least that such a tool can tell a model.
pub const DEFINITION: &str = r#"{"name":"edit","description":"Replaces text in a file. Edits apply in order. Each old_string must occur exactly once, unless replace_all is set.","inputSchema":{"type":"object","properties":{"path":{"type":"string"},"edits":{"type":"array","items":{"type":"object","properties":{"old_string":{"type":"string"},"new_string":{"type":"string"},"replace_all":{"type":"boolean"}},"required":["old_string","new_string"]}}},"required":["path","edits"]}}"#;

const OLD: &str = r#"{"old_string":""#;
const NEW: &str = r#"","new_string":""#;
const ONCE: &str = r#""},"#;
const EVERYWHERE: &str = r#"","replace_all":true},"#;

/// How a text is written between a pair of quotes.
#[derive(Clone, Copy)]
pub enum Quoting {
    /// As it is. No real tool can take that in a list of edits, so this is a lower bound.
    Raw,
    Json,
}

impl Quoting {
    fn write(self, text: &str) -> String {
        let json = || serde_json::to_string(text).map(|json| json[1..json.len() - 1].to_owned()).unwrap();
        if let Self::Json = self { json() } else { text.to_owned() }
    }

    fn read(self, text: &str) -> String {
        if let Self::Json = self { serde_json::from_str(&format!("\"{text}\"")).unwrap() } else { text.to_owned() }
    }

    fn edit(self, old: &str, new: &str, end: &str) -> String {
        format!("{OLD}{}{NEW}{}{end}", self.write(old), self.write(new))
    }
}

pub fn bill(case: &Case, grain: Grain, quoting: Quoting) -> Bill {
    let file_bill = |file: &Change| {
        let everywhere = |old: &str, new: &str| Some(quoting.edit(old, new, EVERYWHERE));
        let edits =
            Diff::new(&file.before, &file.after).replacing_all(everywhere, |diff| one_by_one(diff, grain, quoting));
        let result = edits.iter().try_fold(file.before.clone(), |text, edit| apply(&text, edit, quoting));
        assert!(result.as_ref() == Some(&file.after), "old/new went wrong on {}: {edits:#?}", case.name);
        let batch = format!(r#"{{"path":"{}","edits":[{}]}}"#, file.path, edits.concat().trim_end_matches(','));
        let rewrite = format!(r#"{{"path":"{}","content":"{}"}}"#, file.path, quoting.write(&file.after));
        Bill {
            output: cheapest([batch, rewrite]).unwrap(),
            read: file.before.clone(),
            receipt: format!("Updated {}\n", file.path),
            calls: 1,
            edits: edits.len(),
            failures: 0,
        }
    };
    case.files.iter().map(file_bill).sum()
}

fn one_by_one(diff: &Diff, grain: Grain, quoting: Quoting) -> Vec<String> {
    let encode = |hunk: &Hunk| {
        // Edits apply in order, so the text above is already new.
        let above = &diff.after[0..diff.after.line_start(hunk.after.start)];
        let text = [above, &diff.before.as_str()[diff.old_bytes(hunk).start..]].concat();
        let (within, new) = grain.difference(diff.old_text(hunk), diff.new_text(hunk));
        let (old, new) = grain.unique_pair(&text, above.len() + within.start..above.len() + within.end, new);
        quoting.edit(&old, &new, ONCE)
    };
    join_cheapest(&diff.pieces(), encode, |_, text| tokens(text))
}

fn apply(text: &str, edit: &str, quoting: Quoting) -> Option<String> {
    let (old, rest) = edit.strip_prefix(OLD)?.split_once(NEW)?;
    let (old, new) = (quoting.read(old), quoting.read(rest.strip_suffix(EVERYWHERE).or(rest.strip_suffix(ONCE))?));
    let count = text.matches(&old).count();
    (count == 1 || (count > 1 && rest.ends_with(EVERYWHERE))).then(|| text.replace(&old, &new))
}
