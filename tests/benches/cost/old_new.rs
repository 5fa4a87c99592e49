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

pub fn bill(case: &Case, grain: Grain) -> Bill {
    let file_bill = |file: &Change| {
        let edits = encode(file, grain);
        let result = edits.iter().try_fold(file.before.clone(), |text, edit| apply(&text, edit));
        assert!(result.as_ref() == Some(&file.after), "old/new went wrong on {}: {edits:#?}", case.name);
        let batch = format!(r#"{{"path":"{}","edits":[{}]}}"#, file.path, edits.concat().trim_end_matches(','));
        let rewrite = format!(r#"{{"path":"{}","content":"{}"}}"#, file.path, file.after);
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

fn encode(file: &Change, grain: Grain) -> Vec<String> {
    let mut diff = Diff::new(&file.before, &file.after);
    let mut everywhere = Vec::new();
    let mut rest = one_by_one(&diff, grain);
    while let Some((edit, remaining)) = best_replace_all(&diff) {
        let shorter = one_by_one(&remaining, grain);
        if tokens(&edit) + tokens(&shorter.concat()) >= tokens(&rest.concat()) {
            break;
        }
        everywhere.push(edit);
        (diff, rest) = (remaining, shorter);
    }
    [everywhere, rest].concat()
}

/// The replace-all edit that leaves the least to do, and what it leaves.
fn best_replace_all(diff: &Diff) -> Option<(String, Diff)> {
    let tried = diff.repeats(&diff.pieces()).into_iter().map(|(old, new)| {
        let remaining = Diff::new(&diff.before.as_str().replace(&old, &new), diff.after.as_str());
        (format!("{OLD}{old}{NEW}{new}{EVERYWHERE}"), remaining)
    });
    tried.min_by_key(|(edit, remaining)| (remaining.changed_lines(), tokens(edit)))
}

fn one_by_one(diff: &Diff, grain: Grain) -> Vec<String> {
    join_cheapest(&diff.pieces(), |hunk: &Hunk| {
        // Edits apply in order, so the text above is already new.
        let above = &diff.after[0..diff.after.line_start(hunk.after.start)];
        let text = [above, &diff.before.as_str()[diff.old_bytes(hunk).start..]].concat();
        let (within, new) = grain.difference(diff.old_text(hunk), diff.new_text(hunk));
        let (old, new) = grain.unique_pair(&text, above.len() + within.start..above.len() + within.end, new);
        format!("{OLD}{old}{NEW}{new}{ONCE}")
    })
}

fn apply(text: &str, edit: &str) -> Option<String> {
    let (old, rest) = edit.strip_prefix(OLD)?.split_once(NEW)?;
    match rest.strip_suffix(EVERYWHERE) {
        Some(new) => text.contains(old).then(|| text.replace(old, new)),
        None => Some(text.replace(old, rest.strip_suffix(ONCE)?)).filter(|_| text.matches(old).count() == 1),
    }
}
