//! Whether a member may override one of a base from outside the project, whose own uses of it can't be seen.

use std::collections::BTreeSet;

use super::family::{Family, blocks};
use super::index::{Expr, ExprId, Form, Imports, Kinds};
use super::project::FileId;
use super::resolver::Resolver;
use super::value::{Definition, In, Meaning, Type};

#[derive(Default)]
pub struct Outside {
    /// The names of such bases, of the types that have or inherit the member.
    pub bases: BTreeSet<String>,
    /// The project's code shows that one of them has it too.
    pub is_overridden: bool,
}

impl Outside {
    pub fn of(resolver: &Resolver, target: Definition, family: &Family, files: &[FileId]) -> Self {
        let (index, name) = (resolver.index(target.file), resolver.name(target));
        let imports = index.dialect.imports;
        let is_private = name.starts_with('#') || (imports == Imports::Python && name.starts_with("__"));
        // In Rust a block says which trait it implements.
        if !index.is_member(resolver.binding(target)) || is_private || imports == Imports::Rust {
            return Self::default();
        }
        let has_it = |of: &Type| resolver.members(*of, name, Kinds::ALL).iter().any(|it| family.sure.contains(it));
        let types: BTreeSet<Type> =
            blocks(resolver, files, imports).filter(|&of| resolver.ancestry(of).is_open).filter(has_it).collect();
        let ancestors = types.iter().flat_map(|&of| resolver.ancestry(of).types);
        let bases: BTreeSet<String> = ancestors.flat_map(|of| resolver.outside_bases(of)).collect();
        // An unknown base may be the project's, and its namesake is then a doubt.
        let is_settled = |of: Type| family.doubtful.is_empty() || !resolver.ancestry(of).has_unknown_base;
        let is_base = |receiver: In<ExprId>| {
            let index = resolver.index(receiver.file);
            let class = match &index.exprs[receiver.id] {
                Expr::Super(scope) => {
                    let own = index.own_type(*scope).map(|id| receiver.with(id));
                    return own.is_some_and(|own| types.contains(&own) && is_settled(own));
                }
                Expr::Member { of, name, .. } if name == "prototype" => *of,
                _ => receiver.id,
            };
            index.last_name(class).is_some_and(|class| bases.contains(class)) && types.iter().all(|&of| is_settled(of))
        };
        let reaches_base = |file: FileId| {
            let Some(index) = resolver.project.index(file) else { return false };
            index.uses.iter().filter(|each| each.form == Form::Member).any(|each| {
                matches!(index.exprs[each.expr], Expr::Member { of, .. } if is_base(In { file, id: of }))
                    && Meaning::definitions(resolver.meaning(In { file, id: each.expr })).next().is_none()
            })
        };
        let is_overridden = !bases.is_empty() && resolver.project.candidates.iter().copied().any(reaches_base);
        Self { bases, is_overridden }
    }
}
