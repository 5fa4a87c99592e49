//! Indents our lines to fit where they land.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use stet_grammars::Spacing;

use crate::merge::sides::Sides;
use crate::merge::version::{Kind, Position, ROOT, Version};
use crate::text::indentation;

/// Where the other side left many steps as they were, it may well have left ours too.
const SAME_STEP_WEIGHT: usize = 4;

/// One step of indentation, and whether it is under a mark. Under YAML's `- ` a step keeps its size.
type StepKind<'a> = (&'a str, bool);

pub struct Margins<'a> {
    sides: &'a Sides<'a>,
    /// What the other side has mostly made of each step.
    steps: OnceCell<FxHashMap<StepKind<'a>, &'a str>>,
}

/// A margin in our text, what it is in the live text, and whether its line starts with a mark.
#[derive(Clone)]
struct Level<'a>(&'a str, String, bool);

/// The margins of one line and of the blocks round it, outermost first.
#[derive(Clone)]
pub struct Anchor<'a>(Vec<Level<'a>>);

impl Anchor<'_> {
    pub fn is_shifted(&self) -> bool {
        self.0.last().is_some_and(|level| level.0 != level.1)
    }
}

impl<'a> Margins<'a> {
    pub fn new(sides: &'a Sides<'a>) -> Self {
        Self { sides, steps: OnceCell::new() }
    }

    /// From the innermost live node round `node` that the snapshot or our text has too.
    pub fn anchor(&self, node: usize) -> Anchor<'a> {
        let Sides { base, ours, live, base_to_ours, base_to_live, .. } = self.sides;
        let mut levels: Vec<Level> = Vec::new();
        for now in live.ancestors(node).filter(|&now| now != ROOT) {
            let (old, first) = (base_to_live.old_node(now), live.nodes[now].tokens.start);
            let mut from = old.map(|old| (*base, base.nodes[old].tokens.start));
            // If both sides shifted the line, and into the same block, it is not shifted twice.
            if let Some((old, new)) = old.and_then(|old| Some((old, base_to_ours.new_node(old)?))) {
                let [was, here, there] = [&base.nodes[old], &ours.nodes[new], &live.nodes[now]];
                let margin = base.margin(was.tokens.start);
                if margin != ours.margin(here.tokens.start)
                    && here.depth == there.depth
                    && (was.depth != here.depth || margin != live.margin(first))
                    && self.sides.ours_to_live().new_node(here.parent) == Some(there.parent)
                {
                    from = Some((ours, here.tokens.start));
                }
            }
            let level = from.map(|(version, at)| {
                Level(version.margin(at), live.margin(first).to_owned(), version.is(at, Kind::Mark))
            });
            levels.extend(level.filter(|level| levels.last().is_none_or(|inner| level.0.len() < inner.0.len())));
        }
        levels.reverse();
        Anchor(levels)
    }

    /// Bytes of our text, with the margin of each line that starts within them made to fit.
    pub fn fitted(&self, anchor: &Anchor<'a>, bytes: Range<usize>) -> String {
        let (ours, mut levels) = (self.sides.ours, anchor.0.clone());
        let (mut fitted, mut start) = (String::new(), bytes.start);
        // A line that starts just where they end has a margin too, if an empty one.
        let last = (ours.text.is_line_start(bytes.end) && bytes.end < ours.text.len()).then_some("");
        for line in ours.text[bytes].split_inclusive('\n').chain(last) {
            let margin = indentation(line);
            let next = ours.tokens.get(ours.token_from(start));
            let is_verbatim = next.is_some_and(|token| token.position == Position::Verbatim);
            if !ours.text.is_line_start(start) || is_verbatim || line.trim_ascii().is_empty() && line.ends_with('\n') {
                fitted.push_str(line);
            } else {
                let is_mark = next.is_some_and(|token| token.kind == Kind::Mark);
                // Within a YAML block scalar, indentation is content, and only moves as a whole.
                let before = ours.token_from(start).wrapping_sub(1);
                let is_content = next.is_some_and(|token| token.kind == Kind::String)
                    && ours.spacing == Spacing::Literal
                    && ours.is(before, Kind::String)
                    && ours.starts_line(before);
                let level = levels.iter().rfind(|level| is_content && margin.starts_with(level.0));
                let new = match level {
                    Some(level) => format!("{}{}", level.1, &margin[level.0.len()..]),
                    None => self.margin(&mut levels, margin, is_mark),
                };
                fitted.extend([&new, &line[margin.len()..]]);
            }
            start += line.len();
        }
        fitted
    }

    /// What our margin `from` is beside `anchor`.
    pub fn one(&self, anchor: &Anchor<'a>, from: &'a str) -> String {
        self.margin(&mut anchor.0.clone(), from, false)
    }

    fn margin(&self, levels: &mut Vec<Level<'a>>, from: &'a str, is_mark: bool) -> String {
        // An `#if` or a comment at the margin does not end the blocks round it.
        let Some(outer) = levels.iter().rposition(|level| from.starts_with(level.0)) else { return from.to_owned() };
        let Level(start, to, under_mark) = &levels[outer];
        let to = format!("{to}{}", self.step(&from[start.len()..], *under_mark));
        if !from.is_empty() {
            levels.truncate(outer + 1);
            levels.push(Level(from, to.clone(), is_mark));
        }
        to
    }

    fn step(&self, step: &'a str, under_mark: bool) -> String {
        if step.is_empty() {
            return String::new();
        }
        let steps = self.steps.get_or_init(|| self.learn_steps());
        let divides = |known: &&StepKind| known.1 == under_mark && known.0.repeat(step.len() / known.0.len()) == step;
        let known = steps.keys().filter(divides).max_by_key(|known| known.0.len());
        known.map_or_else(|| step.to_owned(), |known| steps[known].repeat(step.len() / known.0.len()))
    }

    fn learn_steps(&self) -> FxHashMap<StepKind<'a>, &'a str> {
        let Sides { base, live, base_to_live, .. } = self.sides;
        let step = |version: &Version<'a>, node: usize| {
            let [inner, outer] = [node, version.nodes[node].parent].map(|node| version.nodes[node].tokens.start);
            let step = version.margin(inner).strip_prefix(version.margin(outer)).filter(|step| !step.is_empty())?;
            (!version.is_comment(node) && version.statement(node) == node)
                .then_some((step, version.is(outer, Kind::Mark)))
        };
        let mut votes: FxHashMap<(StepKind, &str), usize> = FxHashMap::default();
        for node in (0..base.nodes.len()).filter(|&node| base.nodes[node].depth > 1) {
            let is_same_block =
                |&partner: &usize| base_to_live.new_node(base.nodes[node].parent) == Some(live.nodes[partner].parent);
            let now = base_to_live.new_node(node).filter(is_same_block).and_then(|partner| step(live, partner));
            if let Some((was, now)) = step(base, node).zip(now) {
                *votes.entry((was, now.0)).or_default() += 1;
            }
        }
        let weight = |is_same: bool| if is_same { SAME_STEP_WEIGHT } else { 1 };
        let mut votes: Vec<_> =
            votes.into_iter().map(|((was, now), count)| (count * weight(was.0 == now), was, now)).collect();
        votes.sort_unstable();
        votes.into_iter().map(|(_, was, now)| (was, now)).collect()
    }
}
