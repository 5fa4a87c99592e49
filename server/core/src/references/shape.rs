//! What tells whether one type can stand for another.

use super::index::{Kinds, Lacking, Language};
use super::resolver::Resolver;
use super::value::{BaseIs, Type};

pub struct Shape<'a> {
    /// All that give it members.
    blocks: Vec<Type>,
    /// For a structural type, the members that another needs.
    pub required: Option<Vec<&'a str>>,
    /// It has a base from outside the project, or an unknown one.
    is_open: bool,
    pub has_unknown_base: bool,
    /// It is a Rust `impl` of a type that could not be found.
    pub has_unknown_owner: bool,
    pub is_trait: bool,
}

impl<'a> Shape<'a> {
    pub fn of(resolver: &Resolver<'a>, block: Type) -> Self {
        let (scope, owner) = (resolver.scope(block), resolver.owners(block).next());
        let is_rust = resolver.index(block.file).dialect.language == Language::Rust;
        let ancestry = resolver.ancestry(owner.filter(|_| !is_rust).unwrap_or(block));
        let extensions =
            ancestry.types.iter().filter(|_| !is_rust).flat_map(|&each| resolver.extensions_of(each).to_vec());
        let blocks: Vec<Type> = extensions.chain(ancestry.types.iter().copied()).collect();
        let members = blocks.iter().flat_map(|&each| {
            let index = resolver.index(each.file);
            if scope.is_structural && !resolver.scope(each).is_structural {
                index.lacking.look_up(Lacking::MEMBERS);
            }
            let named = resolver.scope(each).names.iter().map(|(name, ids)| (name.as_str(), &index.bindings[ids[0]]));
            named.filter(|(_, binding)| index.is_member(binding))
        });
        let required = members.filter(|(_, binding)| !binding.is_optional).map(|(name, _)| name);
        Self {
            required: scope.is_structural.then(|| required.collect()),
            blocks,
            is_open: ancestry.is_open && !scope.is_structural,
            has_unknown_base: if is_rust {
                resolver.bases(block).contains(&BaseIs::Unknown)
            } else {
                ancestry.has_unknown_base
            },
            has_unknown_owner: scope.bases.is_empty() && owner.is_none(),
            is_trait: scope.is_trait,
        }
    }

    pub fn fits(&self, resolver: &Resolver, other: &Self) -> bool {
        other.required.as_ref().is_some_and(|names| self.has_all(resolver, names.iter().copied()))
    }

    /// A base from outside the project may bring any of them.
    pub fn has_all<'n>(&self, resolver: &Resolver, names: impl Iterator<Item = &'n str>) -> bool {
        self.is_open || self.defines_all(resolver, names)
    }

    pub fn defines_all<'n>(&self, resolver: &Resolver, mut names: impl Iterator<Item = &'n str>) -> bool {
        let has = |name, &block: &Type| !resolver.own_members(block, name, Kinds::ALL).is_empty();
        names.all(|name| self.blocks.iter().any(|block| has(name, block)))
    }
}
