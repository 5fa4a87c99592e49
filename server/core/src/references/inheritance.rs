//! A type's bases and members. A block is what holds members: a class, an interface, a Rust `impl` or a Go method.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::index::{Base, Expr, ExprId, Kind, Kinds, Language, ScopeKind, TOP};
use super::names::lists;
use super::paths::{folder_of, stem};
use super::project::FileId;
use super::resolver::Resolver;
use super::value::{BaseIs, Definition, Extensions, In, Meaning, Type, Value};

/// Python's bases that bring no members, and the modules that they come from. `asyncio.Protocol` is not one.
const EMPTY_BASES: &str = "object Generic Protocol ABC";
const EMPTY_BASES_MODULES: &str = "typing typing_extensions abc";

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

    /// Those blocks that define a type, and don't just add to one.
    pub fn types(&self, files: &[FileId], language: Language) -> impl Iterator<Item = Type> {
        self.blocks(files, language).filter(|&block| self.scope(block).owner.is_none())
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
        let is_outside = || matches!(self.base_meaning(base)[..], [Meaning::Just(Value::ForeignName { .. })]);
        let values = self.instance(base).into_iter().map(|value| match value {
            Value::Instance(base) => BaseIs::Own(base),
            Value::Unknown if !is_outside() => BaseIs::Unknown,
            _ => BaseIs::Foreign,
        });
        values.collect()
    }

    /// What the `Table` of `Table[Row]` refers to.
    fn base_meaning(&self, base: In<ExprId>) -> Vec<Meaning> {
        self.meaning(if let Expr::Index { of, .. } = self.index(base.file).exprs[base.id] {
            base.with(of)
        } else {
            base
        })
    }

    fn bases_with_members(&self, of: Type) -> impl Iterator<Item = &'a Base> {
        let index = self.index(of.file);
        let is_namesake = |meaning: &Meaning| match meaning {
            Meaning::Just(Value::ForeignName { module, .. }) => {
                !module.is_empty() && !lists(EMPTY_BASES_MODULES, module)
            }
            Meaning::Just(_) => false,
            Meaning::Defined(definition) => self.binding(*definition).kind == Kind::Type,
        };
        let is_empty = move |base: &Base| {
            index.dialect.language == Language::Python
                && index.last_name(base.expr).is_some_and(|name| lists(EMPTY_BASES, name))
                && !self.base_meaning(of.with(base.expr)).iter().any(is_namesake)
        };
        self.scope(of).bases.iter().filter(move |base| !is_empty(base))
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

    /// The same type as declared elsewhere: in a stub, in the other branch of an `if`, or as a merged interface.
    pub fn redeclarations(&self, of: Type) -> Vec<Type> {
        let (index, scope, kinds) = (self.index(of.file), self.scope(of), Kinds::named("type"));
        if scope.parent != Some(TOP) {
            return Vec::new();
        }
        let own = index.named(TOP, &scope.name, kinds).map(|id| of.with(id));
        let stubs =
            Meaning::definitions(self.in_own_package(of.file, &scope.name, kinds)).filter(|&it| self.is_in_stub(it));
        let types = own.chain(stubs).filter(|&each| self.binding(each).kind == Kind::Type);
        let values = types.flat_map(|each| self.instance(each.with(self.binding(each).values[0])));
        values.filter_map(Value::instance_of).collect()
    }

    pub fn is_in_stub(&self, definition: Definition) -> bool {
        let path = self.project.path(definition.file);
        path.ends_with(".pyi") || stem(path).ends_with(".d")
    }

    /// The members called `name` in one block.
    pub fn own_members(&self, block: Type, name: &str, kinds: Kinds) -> Vec<Definition> {
        let index = self.index(block.file);
        let members = index.named(block.id, name, kinds).filter(|&id| index.is_member(&index.bindings[id]));
        members.map(|id| block.with(id)).collect()
    }

    /// Python spells a `__name` differently in each class.
    pub fn is_inherited(&self, member: Definition) -> bool {
        let (name, language) = (self.name(member), self.index(member.file).dialect.language);
        let is_mangled = language == Language::Python && name.starts_with("__") && !name.ends_with("__");
        !is_mangled && !self.binding(member).is_uninherited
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
            own.retain(|&member| each == of || self.is_inherited(member));
            own.extend(in_blocks(false));
            if own.is_empty() {
                own.extend(in_blocks(true));
            }
            // A Java method does not hide its base's overloads.
            let is_java = self.index(each.file).dialect.language == Language::Java;
            if own.iter().all(|&member| is_java && self.binding(member).kind == Kind::Method) {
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
        let name = self.scope(of).name.as_str();
        let files: Vec<FileId> = match self.index(of.file).dialect.language {
            _ if let Some(known) = self.all_extensions.borrow().get(&of) => return known.clone(),
            Language::Rust => {
                // A slice has a type's blocks only if it is asked for its name.
                self.index(of.file).lacking.look_up(name);
                self.files_with_impls().get(name).into_iter().flatten().copied().chain([of.file]).collect()
            }
            Language::Go => {
                let package = self.modules.in_folder(folder_of(self.project.path(of.file)), ".go");
                package.filter(|&file| self.project.text(file).contains(name)).collect()
            }
            _ => return Rc::default(),
        };
        let in_file = |file| self.extensions_in(file).get(&of).cloned().unwrap_or_default();
        let mut blocks: Vec<Type> = files.into_iter().flat_map(in_file).collect();
        blocks.sort_unstable();
        blocks.dedup();
        self.all_extensions.borrow_mut().entry(of).or_insert(Rc::new(blocks)).clone()
    }

    /// Of the files that have the name being searched for, those with an `impl` of each type.
    ///
    /// ```text
    /// use shop::Cart as Trolley;
    /// impl Trolley {}                 counts for both names
    /// ```
    fn files_with_impls(&self) -> &HashMap<&'a str, BTreeSet<FileId>> {
        self.files_with_impls.get_or_init(|| {
            self.project.prepare(self.project.candidates);
            let mut files: HashMap<&str, BTreeSet<FileId>> = HashMap::new();
            for block in self.blocks(self.project.candidates, Language::Rust) {
                for name in self.scope(block).owner.iter().flat_map(|&owner| self.index(block.file).names_in(owner)) {
                    files.entry(name).or_default().insert(block.file);
                }
            }
            files
        })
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
