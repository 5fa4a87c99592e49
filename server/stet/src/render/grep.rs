//! `grep`: matching lines under their file's header and their enclosing symbol. A flood is summed up by file.

use serde_json::json;
use stet_core::syntax::Surrounding;
use stet_core::{Lines, guess, words};
use stet_workspace::View;
use stet_workspace::grep::{FileHits, Found, Hit, Matches};

use super::notes;
use super::page::{LONG_LINE, Page};

const LAST_LINES_BYTES: usize = 600;
/// A flood shows this much of its best matches, and then this many files with their counts.
const FLOOD_BYTES: usize = 4_000;
const FLOOD_FILES: usize = 30;
const LONGEST_LABEL: usize = 48;

/// How the symbol round a match is named. A match of a symbol's own name has it in full, but for `None`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Labels {
    /// `in Cart.add 8-9`
    Full,
    /// `in add`
    Short,
    Definitions,
    None,
}

pub fn grep(page: &mut Page, matches: &Matches) {
    matches.errors.iter().for_each(|error| page.problem(error));
    matches.note.inspect(|note| _ = page.note(note));
    if matches.request.only_matching {
        page.note("(-o is ignored: these are whole lines)");
    }
    let start = page.text_len();
    page.reserve_for(LAST_LINES_BYTES.min(page.budget() / 3));
    if matches.request.lists_files() {
        names(page, matches)
    } else {
        lines(page, matches)
    }
    if page.text_len() == start {
        page.note("no matches");
        let names: Vec<_> = matches.skipped.iter().map(|name| words::quote(name, false)).collect();
        if !names.is_empty() {
            page.note(&format!("(skipped what needs --hidden or --no-ignore, such as {})", names.join(" ")));
        }
    }
}

fn names(page: &mut Page, Matches { files, request, .. }: &Matches) {
    let left_out = files.len() - files.iter().take_while(|found| name(page, found, request.count)).count();
    if left_out > 0 {
        page.close_with("leftOut", &format!("and {left_out} more; narrow the search with a path or a glob"), left_out);
    }
}

fn name(page: &mut Page, Found { location, matching_lines, .. }: &Found, with_count: bool) -> bool {
    let count = if with_count { format!(":{matching_lines}") } else { String::new() };
    let row = format!("{}{count}", words::quote(&location.name, false));
    page.entry("files", &row, || json!({ "path": location.name, "matches": matching_lines }))
}

fn lines(page: &mut Page, matches: &Matches) {
    let size: usize = matches.loaded.iter().map(|each| size(page, each)).sum();
    let labels = labels(page, matches, size);
    // Whole functions and context were asked for to be read, so they keep their room.
    let are_bare = matches.loaded.iter().flat_map(|each| &each.hits).all(|hit| hit.lines.count() == 1);
    let is_flood = page.abridges() && matches.files.len() > 1 && (size > page.room() || matches.first_unread.is_some());
    let kept_back = page.reserve;
    if is_flood && are_bare {
        page.reserve += page.room().saturating_sub(FLOOD_BYTES).max(page.room() / 2);
    }
    let unfinished = matches.loaded.iter().find_map(|each| Some((each.index, file(page, each, labels)?)));
    page.reserve = kept_back;
    if let Some((index, line)) = unfinished.or(matches.first_unread.map(|index| (index, 1))) {
        cut_short(page, &matches.files, index, line, is_flood);
    }
}

/// About the bytes that a file's header and lines take.
fn size(page: &Page, FileHits { view, hits, .. }: &FileHits) -> usize {
    let numbers = Lines::union(hits.iter().map(|hit| hit.lines)).into_iter().flat_map(Lines::numbers);
    let line_size = |number: usize| number.ilog10() as usize + 3 + view.text().line(number).len().min(LONG_LINE);
    page.header_cost(view) + numbers.map(line_size).sum::<usize>()
}

/// The fullest labels that add little to `size` bytes of matches. A few always may, and programs get them all.
fn labels(page: &Page, matches: &Matches, size: usize) -> Labels {
    let cost = |labels: Labels| -> usize {
        let in_file = |FileHits { view, hits, .. }: &FileHits| -> usize {
            let firsts = hits.chunk_by(|one, next| one.within == next.within).map(|run| &run[0]);
            firsts.filter_map(|hit| Some(label(hit.within.as_ref()?, labels.of(view, hit)?).len() + 1)).sum()
        };
        matches.loaded.iter().map(in_file).sum()
    };
    match () {
        _ if page.is_json() || cost(Labels::Full) <= (size / 4).max(200) => Labels::Full,
        _ if cost(Labels::Short) <= size / 4 => Labels::Short,
        _ if cost(Labels::Definitions) <= size / 3 => Labels::Definitions,
        _ => Labels::None,
    }
}

impl Labels {
    /// The label that one match gets, if any.
    fn of(self, view: &View, hit: &Hit) -> Option<Self> {
        let matched = view.text().line(hit.number).get(hit.matched.clone()).unwrap_or_default();
        let own_name = hit.within.as_ref().and_then(|symbol| symbol.selector.split('#').next()?.rsplit('.').next());
        match self {
            Self::None => None,
            _ if guess::words(matched).any(|word| Some(&matched[word]) == own_name) => Some(Self::Full),
            Self::Definitions => None,
            labels => Some(labels),
        }
    }
}

fn label(Surrounding { selector, lines: Lines { first, last } }: &Surrounding, labels: Labels) -> String {
    match labels {
        Labels::Full => format!("in {selector} {first}-{last}"),
        // A quoted name may have dots of its own, and a number counts only the namesakes of the whole name.
        _ if selector.contains(['"', '#']) => format!("in {selector}"),
        _ => format!("in {}", selector.rsplit('.').next().unwrap_or(selector)),
    }
}

/// Outside code, a path of ids or headings may be longer than the lines under it, and say less.
///
/// ```text
/// in "{{ formset.prefix }}-group.{{ formset.prefix }}-heading" 8-14
/// ```
fn has_long_labels(view: &View, hits: &[Hit]) -> bool {
    let is_long = |hit: &Hit| hit.within.as_ref().is_some_and(|symbol| symbol.selector.len() > LONGEST_LABEL);
    !guess::is_program(&view.location.path) && hits.iter().any(is_long)
}

/// Gives the line to go on from, if the budget ran out.
fn file(page: &mut Page, FileHits { view, hits, .. }: &FileHits, labels: Labels) -> Option<usize> {
    let first = hits.first()?;
    if !page.header(view, 100.min(page.budget() / 4)) {
        return Some(first.number);
    }
    notes::of(view).iter().for_each(|note| _ = page.note(note));
    let labels = if !page.is_json() && has_long_labels(view, hits) { Labels::None } else { labels };
    let (mut introduced, mut next_hit, mut reached) = (&None, 0, 0);
    for run in Lines::union(hits.iter().map(|hit| hit.lines)) {
        for number in run.numbers() {
            // The hit that this line is shown for: the one before it, as far as that one's lines go.
            let hit = &hits[next_hit.min(hits.len() - 1)];
            let is_own = number == hit.number || (number > reached && number < hit.number);
            if is_own
                && hit.within != *introduced
                && let Some(labels) = labels.of(view, hit)
            {
                if !introduce(page, view, hit.within.as_ref(), labels) {
                    return Some(hit.number);
                }
                introduced = &hit.within;
            }
            let is_inner = ![hit.number, run.first, run.last].contains(&number);
            let fitted = if is_inner && view.text().line(number).len() <= LONG_LINE {
                page.inner_line(number)
            } else {
                page.short_line(number, if number == hit.number { hit.matched.start } else { 0 })
            };
            if !fitted {
                return Some(if number <= reached { hits[next_hit - 1].number } else { hit.number });
            }
            if number == hit.number {
                (next_hit, reached) = (next_hit + 1, reached.max(hit.lines.last));
            }
        }
    }
    None
}

fn introduce(page: &mut Page, view: &View, symbol: Option<&Surrounding>, labels: Labels) -> bool {
    let Some(symbol @ Surrounding { selector, lines: Lines { first, last } }) = symbol else {
        page.filler("at the top level");
        return true;
    };
    let encoding = view.document.encoding();
    let json = || json!({ "name": encoding.display(selector), "first": first, "last": last });
    let fitted = page.entry("symbols", &encoding.display(&label(symbol, labels)), json);
    if fitted && labels == Labels::Full {
        page.saw(Lines::one(*first));
        page.saw(Lines::one(*last));
    }
    fitted
}

/// Ends a reply that stops before `line` of the file at `index`.
fn cut_short(page: &mut Page, files: &[Found], index: usize, line: usize, is_flood: bool) {
    let total: usize = files.iter().map(|found| found.matching_lines).sum();
    let counts = format!("{} match in {}", words::count(total, "line"), words::count(files.len(), "file"));
    page.closing_note(&format!("(cut; {counts}{})", if is_flood { "; of the rest, most are in" } else { "" }));
    if is_flood {
        let mut rest: Vec<&Found> = files[index..].iter().collect();
        rest.sort_by_key(|found| std::cmp::Reverse(found.matching_lines));
        rest.into_iter().take(FLOOD_FILES).all(|found| name(page, found, true));
        page.limit(LAST_LINES_BYTES / 3);
    }
    let rest = format!("{}:{line}-", files[index].location.name);
    page.more(
        "grep in",
        std::iter::once(rest).chain(files[index + 1..].iter().map(|found| found.location.name.clone())),
    );
}
