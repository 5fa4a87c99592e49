//! The name and last line of every Rust item, according to `syn`.

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, ForeignItem, Ident, ImplItem, Item, TraitItem};

pub fn definitions(text: &str) -> Vec<(String, usize)> {
    let mut items = Items::default();
    items.visit_file(&syn::parse_file(text).unwrap());
    items.found
}

#[derive(Default)]
struct Items {
    found: Vec<(String, usize)>,
    /// Constants in a block are locals, which have no place in an outline.
    in_block: bool,
}

impl Items {
    fn add(&mut self, name: Option<&Ident>, item: &impl Spanned) {
        self.found.extend(name.map(|name| (name.to_string(), item.span().end().line)));
    }
}

impl Visit<'_> for Items {
    fn visit_block(&mut self, block: &Block) {
        let outer = std::mem::replace(&mut self.in_block, true);
        visit::visit_block(self, block);
        self.in_block = outer;
    }

    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Const(each) if !self.in_block => Some(&each.ident),
            Item::Static(each) if !self.in_block => Some(&each.ident),
            Item::Enum(each) => Some(&each.ident),
            Item::Fn(each) => Some(&each.sig.ident),
            Item::Macro(each) => each.ident.as_ref(),
            Item::Mod(each) => Some(&each.ident),
            Item::Struct(each) => Some(&each.ident),
            Item::Trait(each) => Some(&each.ident),
            Item::Type(each) => Some(&each.ident),
            Item::Union(each) => Some(&each.ident),
            _ => None,
        };
        self.add(name, item);
        visit::visit_item(self, item);
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        let name = match item {
            ImplItem::Const(each) => Some(&each.ident),
            ImplItem::Fn(each) => Some(&each.sig.ident),
            ImplItem::Type(each) => Some(&each.ident),
            _ => None,
        };
        self.add(name, item);
        visit::visit_impl_item(self, item);
    }

    fn visit_trait_item(&mut self, item: &TraitItem) {
        let name = match item {
            TraitItem::Const(each) => Some(&each.ident),
            TraitItem::Fn(each) => Some(&each.sig.ident),
            TraitItem::Type(each) => Some(&each.ident),
            _ => None,
        };
        self.add(name, item);
        visit::visit_trait_item(self, item);
    }

    fn visit_foreign_item(&mut self, item: &ForeignItem) {
        self.add(if let ForeignItem::Fn(each) = item { Some(&each.sig.ident) } else { None }, item);
    }
}
