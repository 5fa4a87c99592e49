//! Names the group of a doubtful use, from the text before it.

use std::ops::Range;

use crate::words::is_word;

/// The group of keys in literals, keyword arguments and names in strings.
pub const KEYS: &str = "{}";
const SEPARATORS: [&str; 5] = ["?.", "!.", ".", "::", "->"];
/// How far back an opening bracket is looked for.
const REACH: usize = 4096;

/// The last two steps of what `name` is a member of, as one word. A bare name is its own group.
///
/// ```text
/// ctx.invoke                  ctx
/// app.state.ctx.invoke        state.ctx
/// make(a, b)[0].invoke        make()[]
/// ```
pub fn receiver(text: &str, name: &Range<usize>) -> String {
    let start = text.floor_char_boundary(name.start.saturating_sub(REACH));
    let mut rest = text[start..name.start].trim_end_matches('#');
    let mut steps = Vec::new();
    while steps.len() < 2 && !rest.ends_with("..") {
        let Some(before) = SEPARATORS.iter().find_map(|separator| rest.strip_suffix(separator)) else { break };
        let step;
        (rest, step) = last_step(before.trim_end());
        let is_call = step.contains('(');
        steps.insert(0, step);
        if is_call {
            break;
        }
    }
    if steps.is_empty() { text[name.clone()].to_owned() } else { steps.join(".") }
}

/// Splits off a name and the brackets after it, which are emptied.
fn last_step(mut text: &str) -> (&str, String) {
    let mut brackets = String::new();
    loop {
        text = text.trim_end_matches(['?', '!']);
        let Some(pair) = ["()", "[]"].into_iter().find(|pair| text.ends_with(&pair[1..])) else { break };
        let mut depth = 0;
        let opening = text.bytes().rposition(|byte| {
            depth += i32::from(byte == pair.as_bytes()[1]) - i32::from(byte == pair.as_bytes()[0]);
            depth == 0
        });
        brackets.insert_str(0, pair);
        text = &text[..opening.unwrap_or(0)];
    }
    let before = text.trim_end_matches(|each| is_word(each) || each == '$');
    let step = format!("{}{brackets}", &text[before.len()..]);
    (before, if step.is_empty() { "()".to_owned() } else { step })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_receiver_is_one_short_word() {
        let cases = [
            ("x = ctx.run", "ctx"),
            ("app.state.ctx?.run", "state.ctx"),
            ("a.make(b, (c))[0]\n    .run", "make()[]"),
            ("a.b.make(1)?.run", "make()"),
            ("p->run", "p"),
            ("(a or b).run", "()"),
            ("0..run", "run"),
            ("x = run", "run"),
        ];
        for (text, group) in cases {
            assert_eq!(super::receiver(text, &(text.len() - 3..text.len())), group, "{text}");
        }
    }
}
