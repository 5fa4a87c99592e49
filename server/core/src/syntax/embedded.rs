//! Finds the code of other languages in a page or a component, steered by the language's `embedded.scm`.

use std::ops::Range;

use super::Source;
use super::backends::tree_sitter::parse::walk;
use super::backends::tree_sitter::rules::Rules;
use super::parts::{Part, Role};
use crate::text::Text;

pub fn parts(host: &Source) -> Vec<Part> {
    let (mut parts, text) = (Vec::new(), host.text().as_str());
    let Some(language) = host.language().filter(|language| !language.embedded.is_empty()) else { return parts };
    let Some(tree) = host.tree() else { return parts };
    let part =
        |start, code: String, language, role| Part { start, source: Source::new(Text::new(code), language), role };
    // The brackets take the place of the quotes or braces round it, so that `{ a: b }` is no block.
    let expression =
        |code: Range<usize>, language| part(code.start - 1, format!("({})", &text[code]), language, Role::Fragment);
    walk(tree, |node, _| {
        let Some(found) = Rules::of(language).embedded().at(node, text) else { return true };
        let guest = found.setting("language").and_then(stet_grammars::named);
        for code in found.all("program").map(|code| code.byte_range()) {
            parts.push(part(code.start, text[code.clone()].to_owned(), guest, Role::Program));
            // Vue's styles may use the script's variables.
            for (at, call) in text[code.clone()].match_indices("v-bind(").filter(|_| node.kind() == "style_element") {
                let start = code.start + at + call.len();
                let argument = text[start..code.end].split([')', '\n']).next().unwrap_or_default();
                let start = start + usize::from(argument.starts_with(['"', '\'']));
                parts.push(expression(
                    start..start + argument.trim_matches(['"', '\'']).len(),
                    stet_grammars::named("javascript"),
                ));
            }
        }
        parts.extend(found.all("expression").map(|code| expression(code.byte_range(), guest)));
        for names in found.all("selectors").map(|names| names.byte_range()) {
            let selector = text[names.clone()].replace(
                |each: char| each.is_ascii() && !each.is_ascii_alphanumeric() && each != '-' && each != '_',
                ".",
            );
            parts.push(part(names.start - 1, format!(".{selector}{{}}"), guest, Role::Fragment));
        }
        true
    });
    parts
}
