//! The snapshots that a script names and what it does to them, as they are gathered.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use stet_core::Lines;
use stet_core::document::Reading;
use stet_core::draft::Draft;
use stet_core::draft::checks::numbers::Versions;
use stet_core::place::Problem;
use stet_core::script::{Script, Version};

use super::remains::Pending;
use super::{Fault, Intent, Override, Stdin};
use crate::Workspace;
use crate::error::Result;
use crate::live::View;

/// `gather` drives it, and `checks`, `versions`, `glob`, `by_meaning` and `dangling` add their parts.
pub struct Gatherer<'a> {
    pub workspace: &'a Workspace,
    pub script: &'a Script,
    /// The caller overrides the guards that can be wrong.
    pub force: bool,
    pub stdin: Stdin<'a>,
    pub bases: Vec<Base>,
    pub by_name: HashMap<(String, Version), usize>,
    pub by_text: HashMap<(PathBuf, Option<String>, Reading), usize>,
    pub intents: Vec<Intent>,
    pub by_path: HashMap<PathBuf, usize>,
    pub faults: Vec<Fault>,
    /// For the receipt, about no one file.
    pub notes: Vec<String>,
    pub known: HashSet<usize>,
    pub remains: Vec<Pending>,
}

/// One snapshot that the script names, and what it does to it.
pub struct Base {
    pub view: View,
    /// `None` for the live text, whose lines were never numbered for the caller.
    pub seen: Option<Vec<Lines>>,
    pub others: Others,
    pub draft: Draft,
    /// Whether a section or a move is about it. If not, it is only copied from.
    pub is_edited: bool,
}

/// A base, with what the directive may do to it.
#[derive(Clone, Copy)]
pub struct Handle {
    pub index: usize,
    pub is_unnamed: bool,
}

pub type Step<T = ()> = Result<T, Box<Fault>>;

/// Another text of a file than the one that a script names.
pub struct Other {
    pub view: View,
    pub versions: Versions,
    /// The lines of it that the caller was shown, if it was shown any.
    pub seen: OnceCell<Option<Vec<Lines>>>,
}

/// What the guards have loaded of a file's other texts.
#[derive(Default)]
pub struct Others {
    pub live: OnceCell<Option<Rc<Other>>>,
    pub all: OnceCell<Rc<[Rc<Other>]>>,
}

pub fn fault(message: impl ToString) -> Box<Fault> {
    Box::new(Fault::new(0, message))
}

pub fn forceable(view: &View, problem: Problem) -> Box<Fault> {
    Box::new(Fault { overridable: Some(Override::Force), ..Fault::in_view(0, view, problem) })
}
