//! Script lines that are written as sed or ex would take them.

use crate::engine::Engine;
use crate::fault::{Fault, Outcome, brief};
use crate::hints::listed;
use crate::pattern::{self, replacement};
use crate::state::Offset;

pub fn is_comment(line: &str) -> bool {
    line.starts_with("\" ") || line.starts_with("# ")
}

/// `s/a/b/` with its flags. After a range, nothing else could be meant, so the last delimiter may be missing.
fn is_substitution(text: &str, after_range: bool) -> bool {
    let mut rest = text.chars();
    let (Some('s'), Some(delimiter @ ('/' | '#' | '|' | ',' | '@' | '!' | ':' | '~'))) = (rest.next(), rest.next())
    else {
        return false;
    };
    let (pattern, Some(rest)) = pattern::split(rest.as_str(), delimiter) else { return false };
    let are_flags = |flags: &str| flags.trim_end_matches("<CR>").chars().all(|flag| "&cegiInp".contains(flag));
    after_range || (!pattern.is_empty() && replacement::split(rest, delimiter).1.is_some_and(are_flags))
}

/// A command that can only be ex's or sed's after an address.
fn is_line_command(text: &str) -> bool {
    let text = text.trim_start();
    let is_transfer = |rest: &str| {
        let is_address = |each: char| each.is_ascii_digit() || " $.+-".contains(each);
        !rest.trim().is_empty() && rest.chars().all(is_address)
    };
    matches!(text, "d" | "y" | ">" | "<")
        || is_substitution(text, true)
        || ["a\\", "i\\", "c\\", "norm ", "norm!", "normal ", "normal!"].iter().any(|start| text.starts_with(start))
        || ["m", "t", "co"].iter().any(|name| text.strip_prefix(name).is_some_and(is_transfer))
}

/// Keys that change text, and that no word or path could be taken for.
///
/// ```text
/// /total/A;       a search, and then `A`
/// /src/App.js     a search for a path
/// ```
fn is_change(keys: &str) -> bool {
    let after = |starts: &[&str]| starts.iter().find_map(|start| keys.strip_prefix(start));
    let is_punctuation = |rest: &str| rest.starts_with(|next: char| !next.is_alphanumeric() && !"_./-".contains(next));
    ["x", "D", "J", "dd", "dw", "de", "diw", "daw", "d$", "yy", ">>", "<<"].contains(&keys)
        || after(&["ciw", "caw", "ciW", "cw", "c$"]).is_some()
        || after(&["cc", "ce", "ci", "ca", "ct", "cf", "di", "da", "dt", "df", "A", "I", "O", "o", "C", "S"])
            .is_some_and(is_punctuation)
}

/// Whether a line is an ex command, and means nothing sensible as keys.
///
/// ```text
/// 3,5d    %s/a/b/    g/x/d     ex
/// 3dd     sx                   keys
/// ```
fn lacks_colon(line: &str) -> bool {
    let command = line.trim_start_matches(|each: char| each.is_ascii_digit() || "%,$.".contains(each));
    let range = &line[..line.len() - command.len()];
    let is_global = ["g/", "g!/", "v/"].iter().filter_map(|start| command.strip_prefix(start)).any(|rest| {
        let tail = pattern::split(rest, '/').1;
        command.starts_with('g') || tail.is_some_and(|tail| is_line_command(tail) || tail == "p")
    });
    let is_number = range.parse::<usize>().is_ok_and(|number| number > 0);
    let is_span =
        range.split_once(',').is_some_and(|(first, last)| !first.is_empty() && !last.is_empty() && first != ".");
    match range {
        "" => is_global || is_substitution(command, false) || line == "wq",
        "%" | "$" => {
            is_global || command == "d" || is_substitution(command, range == "%") || command.starts_with("norm")
        }
        _ if is_number => {
            matches!(command, "" | "d")
                || is_substitution(command, false)
                || command.get(1..2) == Some("\\") && is_line_command(command)
        }
        _ => is_span && (is_global || is_line_command(command)),
    }
}

impl Engine<'_> {
    /// The line as vi would have it, if it was written otherwise.
    pub fn mend_line(&mut self, line: &str) -> Outcome<Option<String>> {
        let keys = line.trim_start();
        if keys.starts_with(':') || self.visual.is_some() {
            return Ok(keys.starts_with(':').then(|| keys.to_owned()));
        }
        let mended = match line.strip_prefix('/') {
            Some(search) => self.mend_search(search)?,
            None => lacks_colon(line).then(|| format!(":{line}")),
        };
        if let Some(mended) = &mended {
            self.note(format!("took `{}` as `{}`", brief(line), brief(mended)));
        }
        Ok(mended)
    }

    /// A search with more than an offset after its pattern.
    fn mend_search(&mut self, line: &str) -> Outcome<Option<String>> {
        let (search, keys) = line.split_at(line.find("<CR>").unwrap_or(line.len()));
        let (text, Some(rest)) = pattern::split(search, '/') else { return Ok(None) };
        let offset = rest.split_once(";/").or(rest.split_once(";?")).map_or(rest, |(own, _)| own);
        if Offset::parse(offset).is_some() {
            return Ok(None);
        }
        let whole = search.replace("\\/", "/").replace('/', "\\/");
        let all = self.buffer.all();
        if let Ok(pattern) = self.reading(&whole, self.settings.ignore_case, None, all)
            && self.first_found(&pattern, all)?.is_some()
        {
            return Ok(Some(format!("/{whole}{keys}")));
        }
        let command = rest.trim_start_matches(|each: char| each.is_ascii_digit() || "+-".contains(each));
        let is_sed_text = ["a ", "i ", "c "].iter().any(|start| command.starts_with(start));
        if !(is_line_command(command) || is_sed_text || command.starts_with(',') || command == "p") {
            return Ok(is_change(rest).then(|| format!("/{text}<CR>{rest}{keys}")));
        }
        let pattern = self.reading(&text, self.settings.ignore_case, None, all)?;
        let near = self.matching_lines(&pattern, all, 3)?;
        if near.len() > 1 {
            let reason = format!("this is not sed, and `{}` matches {}", brief(&text), listed(&near));
            let hint = "start with `:g` for every matching line, or with `:` for the next one";
            return Err(Fault { near, ..Fault::refused(reason).hint(hint) });
        }
        let rest = rest.strip_prefix(',').map_or_else(|| rest.to_owned(), |end| format!(";{end}"));
        Ok(Some(format!(":/{text}/{rest}{keys}")))
    }
}
