//! Filling in a template. ast-grep's own filling drops the layout of a list, and counts only spaces as indentation.

use std::ops::Range;

use super::search::{Capture, Site};
use super::{Piece, operands};
use crate::draft::matches::Budget;
use crate::edit::Replacement;
use crate::place::Problem;
use crate::syntax::Source;
use crate::text::indentation;
use crate::words::is_word;

/// Filling recurses once for each match within a match.
const MOST_NESTED: usize = 100;

/// The change of one match and those within it.
pub struct Filled {
    pub change: Replacement,
    pub loses_comment: bool,
    /// The parts of its text that should stay one operand, each with the id by which [`all`] can put it in brackets.
    pub operands: Vec<(usize, Range<usize>)>,
}

/// How a list that starts on the line after its bracket is laid out.
///
/// ```text
/// old(                          new(
///     a,     =>  new($A, b)         a,
/// )                                 b,
///                               )
/// ```
struct Layout {
    /// What goes before the first item, between items after their comma, and before the closing bracket.
    first: String,
    between: String,
    last: String,
    has_last_comma: bool,
}

struct Filler<'a> {
    source: &'a Source,
    sites: &'a [Site<'a>],
    template: &'a [Piece<'a>],
    /// The ids of the operands that need brackets, in order.
    bracketed: &'a [usize],
    budget: &'a mut Budget,
    next_id: usize,
    /// The indentation of the line that the output starts on.
    margin: &'a str,
    out: Filled,
}

pub fn all(
    source: &Source,
    sites: &[Site],
    template: &[Piece],
    bracketed: &[usize],
    budget: &mut Budget,
) -> Result<Vec<Filled>, Problem> {
    let mut filler = Filler { source, sites, template, bracketed, budget, next_id: 0, margin: "", out: blank(0..0) };
    let mut filled: Vec<Filled> = Vec::new();
    for site in sites {
        if filled.last().is_none_or(|last| last.change.range.end <= site.range.start) {
            (filler.margin, filler.out) = (source.text().margin_at(site.range.start), blank(site.range.clone()));
            filler.site(site, 0)?;
            filled.push(std::mem::replace(&mut filler.out, blank(0..0)));
        }
    }
    Ok(filled)
}

fn blank(range: Range<usize>) -> Filled {
    Filled { change: Replacement::new(range, ""), loses_comment: false, operands: Vec::new() }
}

impl Filler<'_> {
    fn text(&mut self) -> &mut String {
        &mut self.out.change.text
    }

    /// The indentation of the line that is being written.
    fn current_margin(&self) -> String {
        self.out.change.text.rsplit_once('\n').map_or(self.margin, |(_, line)| indentation(line)).to_owned()
    }

    fn site(&mut self, site: &Site, depth: usize) -> Result<(), Problem> {
        if depth > MOST_NESTED {
            return Err(format!("matches are nested more than {MOST_NESTED} deep").into());
        }
        self.out.loses_comment |= site.has_comment;
        let is_operation = has_operator(self.template, site);
        self.operand(is_operation, |filler| filler.template(site, depth))
    }

    fn operand(
        &mut self,
        may_split: bool,
        write: impl FnOnce(&mut Self) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let (id, start) = (self.next_id, self.text().len());
        self.next_id += 1;
        let needs_brackets = self.bracketed.binary_search(&id).is_ok();
        self.text().extend(needs_brackets.then_some('('));
        write(self)?;
        self.text().extend(needs_brackets.then_some(')'));
        let end = self.text().len();
        self.out.operands.extend(may_split.then_some((id, start..end)));
        Ok(())
    }

    fn template(&mut self, site: &Site, depth: usize) -> Result<(), Problem> {
        let (template, margin) = (self.template, self.current_margin());
        let mut open: Vec<Option<Layout>> = Vec::new();
        let (mut quote, mut drops_comma, mut last) = (None, false, None);
        for (index, piece) in template.iter().enumerate() {
            match *piece {
                Piece::Variable { name, many } => {
                    let Some(capture) = site.captures.iter().find(|each| each.name == name && !each.range.is_empty())
                    else {
                        let is_markup =
                            matches!(template.get(index + 1), Some(Piece::Code(code)) if code.starts_with("</"));
                        drops_comma = !is_markup && !self.drop_comma();
                        continue;
                    };
                    // After `return // why`, the next line is a statement of its own.
                    let is_inline = !self.source.text().before_on_line(site.range.start).trim().is_empty();
                    self.out.loses_comment |= capture.starts_with_comment && open.is_empty() && is_inline;
                    self.keep_break_before(capture, site);
                    let is_alone = template.len() == 3 && template[0] == Piece::Code("") && template[2] == template[0];
                    let may_split = capture.is_operation && !many && !is_alone && quote.is_none();
                    self.operand(may_split, |filler| filler.captured(&capture.range, depth))?;
                    last = Some((capture, self.text().len()));
                }
                Piece::Item(_) => {}
                Piece::Code(mut code) => {
                    if let Some((capture, _)) = last.filter(|(_, end)| *end == self.out.change.text.len()) {
                        self.keep_break_after(capture, site, code);
                    }
                    if std::mem::take(&mut drops_comma) {
                        code = code.strip_prefix(',').map_or(code, str::trim_start);
                    }
                    while let Some(each) = code.chars().next() {
                        code = &code[each.len_utf8()..];
                        let just_written = last.filter(|(_, end)| *end == self.out.change.text.len()).map(|(it, _)| it);
                        // A comment runs to the end of its line, and would swallow what follows.
                        let follows_comment = just_written.is_some_and(|capture| capture.ends_in_comment);
                        match (each, quote) {
                            (_, Some(mark)) => {
                                quote = quote.filter(|_| each != mark || self.text().ends_with('\\'));
                                self.text().push(each);
                            }
                            (')' | ']' | '}', _) => {
                                let layout = open.pop().flatten();
                                self.out.loses_comment |= follows_comment && layout.is_none();
                                self.close(each, layout, just_written);
                            }
                            ('\n', _) => self.text().extend(["\n", if code.starts_with('\n') { "" } else { &margin }]),
                            _ => {
                                self.out.loses_comment |= follows_comment;
                                let layout = matches!(each, '(' | '[' | '{')
                                    .then(|| self.layout(each, site, code, &template[index + 1..]));
                                self.text().push(each);
                                quote = Some(each).filter(|&mark| {
                                    "\"'`".contains(mark) && closes(mark, code, &template[index + 1..])
                                });
                                let gap = match (&layout, open.last()) {
                                    (Some(Some(layout)), _) => Some(&layout.first),
                                    (None, Some(Some(layout))) if each == ',' => Some(&layout.between),
                                    _ => None,
                                };
                                if let Some(gap) = gap {
                                    self.out.change.text.push_str(gap);
                                    code = code.trim_start_matches(' ');
                                }
                                open.extend(layout);
                            }
                        }
                    }
                }
            }
        }
        let written = template.iter().map(|piece| if let Piece::Code(code) = piece { code.len() } else { 0 }).sum();
        self.budget.spend(written)
    }

    /// A block that started on the line after its colon still does.
    fn keep_break_before(&mut self, capture: &Capture, site: &Site) {
        let (text, written) = (self.source.text(), self.text().trim_end_matches(' ').len());
        let before = &text[site.range.start..capture.range.start];
        let starts_a_line = before.trim_end_matches([' ', '\t']).ends_with('\n');
        if starts_a_line && before.trim_end().ends_with(':') && self.text()[..written].ends_with(':') {
            let gap = self.line_break(site.range.start, capture.range.start);
            self.text().replace_range(written.., &gap);
        }
    }

    /// A call of a chain that had a line of its own still has.
    fn keep_break_after(&mut self, capture: &Capture, site: &Site, code: &str) {
        let after = &self.source.text()[capture.range.end..site.range.end];
        if code.starts_with('.') && after.starts_with('\n') && after.trim_start().starts_with('.') {
            let dot = site.range.end - after.trim_start().len();
            let gap = self.line_break(capture.range.end, dot);
            self.text().push_str(&gap);
        }
    }

    /// A new line that is indented from the current one as the line at `inner` is from that at `outer`.
    fn line_break(&self, outer: usize, inner: usize) -> String {
        let [outer, inner] = [outer, inner].map(|at| self.source.text().margin_at(at));
        format!("\n{}{}", self.current_margin(), inner.strip_prefix(outer).unwrap_or(""))
    }

    /// Takes back the comma before a list that turned out empty, if there is one.
    fn drop_comma(&mut self) -> bool {
        let kept = self.text().trim_end().strip_suffix(',').map(str::len);
        kept.map(|kept| self.text().truncate(kept)).is_some()
    }

    fn close(&mut self, bracket: char, layout: Option<Layout>, last_item: Option<&Capture>) {
        let text = self.text();
        match layout {
            Some(layout) => {
                text.truncate(text.trim_end().len());
                let is_ended = text.ends_with([',', '(', '[', '{']) || last_item.is_some_and(|it| it.ends_in_comment);
                text.extend((layout.has_last_comma && !is_ended).then_some(','));
                text.push_str(&layout.last);
            }
            // In `(a,)` the comma makes the tuple.
            None => text.extend(last_item.is_some_and(|capture| capture.has_last_comma).then_some(',')),
        }
        text.push(bracket);
    }

    /// The layout for a bracket of the template: that of the like brackets which one of its own captures came from.
    fn layout(&self, bracket: char, site: &Site, code: &str, later: &[Piece]) -> Option<Layout> {
        let text = self.source.text();
        let is_call = |before: &str| before.ends_with(|last| is_word(last) || ")]>!".contains(last));
        let (old, inside) = own_variables(code, later)?.into_iter().find_map(|name| {
            let old = site.captures.iter().find(|capture| capture.name == name)?.brackets.clone()?;
            let inside = &text[old.start + 1..old.end - 1];
            let is_like = text[old.clone()].starts_with(bracket)
                && is_call(&text[0..old.start]) == is_call(&self.out.change.text);
            (is_like && inside.trim_start_matches(' ').starts_with('\n')).then_some((old, inside))
        })?;
        let first = self.line_break(old.start, old.end - 1 - inside.trim_start().len());
        let has_last_comma = inside.trim_end().ends_with(',');
        let is_one_line = !inside.trim().contains('\n') && (!has_last_comma || inside.matches(',').count() > 1);
        let closes_alone = text.before_on_line(old.end - 1).trim().is_empty();
        Some(Layout {
            between: if is_one_line { " ".to_owned() } else { first.clone() },
            first,
            last: if closes_alone { self.line_break(old.start, old.end - 1) } else { String::new() },
            has_last_comma,
        })
    }

    /// Writes captured code with its own matches rewritten. Its later lines move as far as its first one did.
    fn captured(&mut self, range: &Range<usize>, depth: usize) -> Result<(), Problem> {
        let (sites, from, to) = (self.sites, self.source.text().margin_at(range.start), self.current_margin());
        let mut done = range.start;
        let later = &sites[sites.partition_point(|site| site.range.start < range.start)..];
        for site in later.iter().take_while(|site| site.range.start < range.end) {
            if done <= site.range.start && site.range.end <= range.end {
                self.moved(done..site.range.start, from, &to)?;
                self.site(site, depth + 1)?;
                done = site.range.end;
            }
        }
        self.moved(done..range.end, from, &to)
    }

    fn moved(&mut self, range: Range<usize>, from: &str, to: &str) -> Result<(), Problem> {
        let (source, mut at) = (self.source, range.start);
        for line in source.text()[range.clone()].split_inclusive('\n') {
            let is_in_string = || {
                let strings = source.verbatim();
                strings.get(strings.partition_point(|string| string.end <= at)).is_some_and(|string| string.start < at)
            };
            match line.strip_prefix(from).filter(|_| from != to && at > range.start && line != "\n" && !is_in_string())
            {
                Some(rest) => self.text().extend([to, rest]),
                None => self.text().push_str(line),
            }
            at += line.len();
        }
        self.budget.spend(range.len())
    }
}

/// The variables directly inside the bracket that `code` follows. `None` if the template lays that list out itself.
fn own_variables<'a>(code: &'a str, later: &[Piece<'a>]) -> Option<Vec<&'a str>> {
    let (mut names, mut depth) = (Vec::new(), 0);
    for piece in [Piece::Code(code)].iter().chain(later) {
        match *piece {
            Piece::Variable { name, .. } | Piece::Item(name) => names.extend((depth == 0).then_some(name)),
            Piece::Code(code) => {
                for each in code.chars() {
                    match each {
                        '\n' => return None,
                        ')' | ']' | '}' if depth == 0 => return Some(names),
                        ')' | ']' | '}' => depth -= 1,
                        '(' | '[' | '{' => depth += 1,
                        _ => {}
                    }
                }
            }
        }
    }
    None
}

/// Whether a quote mark is there again, as that of a Rust lifetime is not.
fn closes(mark: char, code: &str, later: &[Piece]) -> bool {
    code.contains(mark) || later.iter().any(|piece| matches!(piece, Piece::Code(code) if code.contains(mark)))
}

/// Whether the filled template is one line that may have an operator outside all brackets.
fn has_operator(template: &[Piece], site: &Site) -> bool {
    let (mut depth, mut found) = (0, false);
    for piece in template {
        match *piece {
            Piece::Variable { name, .. } | Piece::Item(name) => {
                found |= depth == 0 && site.captures.iter().any(|capture| capture.name == name && capture.is_operation);
            }
            Piece::Code(code) if code.contains(['\n', ';']) => return false,
            // An object is one operand too, and could be taken for a block.
            Piece::Code(code) => {
                found |= depth == 0 && code.starts_with('{') && code.contains([':', '.']) && !code.contains('(');
                found |= operands::shows_operator(code, &mut depth);
            }
        }
    }
    found
}
