//! Values of which any code may supply another type. A language server names the types that it saw, and not the rest.
//!
//! ```text
//! def run(job=Backup()): job.start()        a caller may pass any job
//! self.jobs = [Backup()]                    anyone may append to these
//! for job in self.jobs: job.start()
//! ```

use super::index::{Expr, ExprId, Kind, UNKNOWN};
use super::resolver::Resolver;
use super::value::{Definition, In};

impl Resolver<'_> {
    /// Whether the `x` of `x.name` comes from a parameter that has no annotation, or from inside a collection that has none.
    pub(super) fn has_untyped_receiver(&self, member: In<ExprId>) -> bool {
        let index = self.index(member.file);
        let Expr::Member { of, .. } = index.exprs[member.id] else { return false };
        index.dialect.has("untyped") && !self.untyped_sources(member.with(of), false).is_empty()
    }

    /// Those parameters and collections. `is_inside` says that an element of `expr` is meant.
    fn untyped_sources(&self, expr: In<ExprId>, is_inside: bool) -> Vec<In<ExprId>> {
        let of = |id: &ExprId, is_inside| self.untyped_sources(expr.with(*id), is_inside);
        self.step(expr, || match &self.index(expr.file).exprs[expr.id] {
            Expr::Name { .. } | Expr::Member { .. } if let own @ [_, ..] = &self.definitions(expr)[..] => {
                own.iter().flat_map(|&each| self.once(each, || self.untyped_values(each, is_inside))).collect()
            }
            // `jobs.pop()` gives an element too.
            Expr::Element(inner) | Expr::Index { of: inner, .. } | Expr::Member { of: inner, .. } => of(inner, true),
            Expr::Call(inner) => of(inner, is_inside),
            Expr::Union(parts) => parts.iter().flat_map(|part| of(part, is_inside)).collect(),
            _ => Vec::new(),
        })
    }

    fn untyped_values(&self, definition: Definition, is_inside: bool) -> Vec<In<ExprId>> {
        let binding = self.binding(definition);
        let of_one = |&value: &ExprId| match self.index(definition.file).exprs[value] {
            _ if value == UNKNOWN && binding.kind == Kind::Parameter => vec![definition.with(value)],
            Expr::Builtin if is_inside => vec![definition.with(value)],
            _ => self.untyped_sources(definition.with(value), is_inside),
        };
        binding.values.iter().flat_map(of_one).collect()
    }
}
