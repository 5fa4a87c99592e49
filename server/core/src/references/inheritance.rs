//! A type's bases and members. A block is what holds members: a class, an interface, a Rust `impl` or a Go method.

use std::collections::HashSet;
use std::rc::Rc;

use super::index::{Base, Expr, ExprId, Kinds, Language, ScopeKind};
use super::names::lists;
use super::paths::folder_of;
use super::project::FileId;
use super::resolver::Resolver;
use super::value::{BaseIs, Definition, Extensions, In, Meaning, Type, Value};

/// Python's bases that bring no members.
const MARKERS: &str = "object Generic Protocol ABC";

/// A type and all that it inherits from.
#[derive(Default)]
pub struct Ancestry {
    pub types: Vec<Type>,
    /// It has a base from outside the project, or an unknown one.
    pub is_open: bool,
    pub has_unknown_base: bool,
}

impl<'a> Resolver<'a> {
    /// The blocks in those of `files` that are in one language.
    pub fn blocks(&self, files: &[FileId], language: Language) -> impl Iterator<Item = Type> {
        let indexes = files.iter().filter_map(|&file| Some((file, self.project.index(file)?)));
        indexes.filter(move |(_, index)| index.dialect.language == language).flat_map(|(file, index)| {
            let types = index.scopes.iter().enumerate().filter(|(_, scope)| scope.kind == ScopeKind::Type);
            types.map(move |(id, _)| In { file, id })
        })
    }

    /// The project's own types among those that a block belongs to.
    pub fn owners(&self, block: Type) -> impl Iterator<Item = Type> + use<> {
        self.extended(block).into_iter().filter_map(Value::instance_of)
    }

    /// The type that a block of members belongs to.
    pub fn extended(&self, block: Type) -> Vec<Value> {
        self.scope(block).owner.map_or(vec![Value::Instance(block)], |owner| self.instance(block.with(owner)))
    }

    pub fn bases(&self, of: Type) -> Vec<BaseIs> {
        self.bases_with_members(of).flat_map(|base| self.base(of.with(base.expr))).collect()
    }

    /// Its bases that are not known to be the project's.
    pub fn outside_bases(&self, of: Type) -> impl Iterator<Item = &'a Base> {
        let is_outside = move |base: &&Base| self.base(of.with(base.expr)).iter().any(|it| it.own().is_none());
        self.bases_with_members(of).filter(is_outside)
    }

    fn base(&self, base: In<ExprId>) -> Vec<BaseIs> {
        // A generic type from elsewhere has unknown values, but as a base it is not unknown.
        let name = if let Expr::Index { of, .. } = self.index(base.file).exprs[base.id] { base.with(of) } else { base };
        let is_outside = || matches!(self.meaning(name)[..], [Meaning::Just(Value::ForeignName(_))]);
        let values = self.instance(base).into_iter().map(|value| match value {
            Value::Instance(base) => BaseIs::Own(base),
            Value::Unknown if !is_outside() => BaseIs::Unknown,
            _ => BaseIs::Foreign,
        });
        values.collect()
    }

    fn bases_with_members(&self, of: Type) -> impl Iterator<Item = &'a Base> {
        let index = self.index(of.file);
        let is_marker = |base: &Base| index.last_name(base.expr).is_some_and(|name| lists(MARKERS, name));
        self.scope(of).bases.iter().filter(move |base| index.dialect.language != Language::Python || !is_marker(base))
    }

    pub fn ancestry(&self, of: Type) -> Ancestry {
        let (mut ancestry, mut seen) = (Ancestry { types: vec![of], ..Ancestry::default() }, HashSet::from([of]));
        let mut next = 0;
        while let Some(&each) = ancestry.types.get(next) {
            next += 1;
            for base in self.bases(each) {
                match base {
                    BaseIs::Own(base) => ancestry.types.extend(seen.insert(base).then_some(base)),
                    BaseIs::Foreign => ancestry.is_open = true,
                    BaseIs::Unknown => (ancestry.is_open, ancestry.has_unknown_base) = (true, true),
                }
            }
        }
        ancestry
    }

    /// The members called `name` in one block.
    pub fn own_members(&self, block: Type, name: &str, kinds: Kinds) -> Vec<Definition> {
        let index = self.index(block.file);
        let members = index.named(block.id, name, kinds).filter(|&id| index.is_member(&index.bindings[id]));
        members.map(|id| block.with(id)).collect()
    }

    /// The nearest members called `name` that a type has or inherits. In Rust, its own win over a trait's.
    pub fn members(&self, of: Type, name: &str, kinds: Kinds) -> Vec<Definition> {
        let (mut found, mut seen, mut next) = (Vec::new(), HashSet::from([of]), vec![of]);
        while let Some(each) = next.pop() {
            let extensions = self.extensions_of(each);
            let in_blocks = |of_a_trait: bool| {
                let blocks = extensions.iter().filter(move |&&block| self.scope(block).bases.is_empty() != of_a_trait);
                blocks.flat_map(|&block| self.own_members(block, name, kinds))
            };
            let mut own = self.own_members(each, name, kinds);
            own.extend(in_blocks(false));
            if own.is_empty() {
                own.extend(in_blocks(true));
            }
            if own.is_empty() {
                let blocks = extensions.iter().chain([&each]);
                next.extend(
                    blocks
                        .flat_map(|&block| self.bases(block))
                        .filter_map(BaseIs::own)
                        .filter(|&base| seen.insert(base)),
                );
            }
            found.extend(own);
        }
        found
    }

    /// The blocks that add members to a type: those beside it, and those in files that have the name.
    pub fn extensions_of(&self, of: Type) -> Rc<Vec<Type>> {
        let beside: Vec<FileId> = match self.index(of.file).dialect.language {
            _ if let Some(known) = self.all_extensions.borrow().get(&of) => return known.clone(),
            Language::Rust => self.project.candidates.iter().copied().chain([of.file]).collect(),
            Language::Go => self.modules.in_folder(folder_of(self.project.path(of.file)), ".go").collect(),
            _ => return Rc::default(),
        };
        let mentions = |file: &FileId| self.project.text(*file).contains(&self.scope(of).name);
        let in_file = |file| self.extensions_in(file).get(&of).cloned().unwrap_or_default();
        let mut blocks: Vec<Type> = beside.into_iter().filter(mentions).flat_map(in_file).collect();
        blocks.sort_unstable();
        blocks.dedup();
        self.all_extensions.borrow_mut().entry(of).or_insert(Rc::new(blocks)).clone()
    }

    fn extensions_in(&self, file: FileId) -> Rc<Extensions> {
        if let Some(known) = self.extensions.borrow().get(&file) {
            return known.clone();
        }
        // Finding an owner may lead back here.
        self.extensions.borrow_mut().insert(file, Rc::default());
        let partial = self.all_extensions.take();
        let mut found = Extensions::new();
        let scopes = self.project.index(file).map_or(&[][..], |index| &index.scopes);
        for (id, _) in scopes.iter().enumerate().filter(|(_, scope)| scope.owner.is_some()) {
            for owner in self.apart(|| self.owners(In { file, id })) {
                found.entry(owner).or_default().push(In { file, id });
            }
        }
        self.all_extensions.replace(partial);
        let found = Rc::new(found);
        self.extensions.borrow_mut().insert(file, found.clone());
        found
    }
}
