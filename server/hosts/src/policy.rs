//! What one agent may read and change, for the length of one call.
//!
//! A file's rules come from the folders above it, as in git, so that naming another root or leaving the project's
//! folder sheds none of them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use crate::agent::Agent;
use crate::host::Host;
use crate::rule::{Access, Denial, Origin, Pattern, Rule, Verdict, stopping};
use crate::settings::{self, Context};
use crate::{files, protected};

pub struct Policy {
    agent: Agent,
    root: PathBuf,
    further: Vec<PathBuf>,
    stores: Vec<PathBuf>,
    top: OnceLock<Top>,
    linked: OnceLock<Vec<Rule>>,
    folders: RwLock<HashMap<OsString, Arc<Folder>>>,
}

/// What holds in every folder.
struct Top {
    starts: Vec<PathBuf>,
    rules: Arc<Vec<Rule>>,
    ignore_files: Vec<&'static str>,
    home: PathBuf,
    work_tree: OnceLock<PathBuf>,
}

struct Folder {
    rules: Arc<Vec<Rule>>,
    /// What stops a read and a write of all that is in it.
    stopped: [Option<Denial>; 2],
}

impl Policy {
    /// Reads nothing until a path is checked.
    pub fn new(agent: Agent, root: &Path) -> Self {
        Self {
            agent,
            root: root.to_owned(),
            further: Vec::new(),
            stores: Vec::new(),
            top: OnceLock::new(),
            linked: OnceLock::new(),
            folders: RwLock::default(),
        }
    }

    /// Closes stet's store and its stand-ins, which have copies of files that the agent may not read.
    pub fn hiding(self, stores: Vec<PathBuf>) -> Self {
        Self { stores, ..self }
    }

    /// Further roots, each of which is under the rules that the root is.
    pub fn with_roots(self, further: &[PathBuf]) -> Self {
        Self { further: further.to_vec(), ..self }
    }

    /// For an absolute path, which need not exist. Where there are links, check it both as typed and as resolved.
    pub fn check(&self, path: &Path, is_folder: bool, access: Access) -> Result<(), Denial> {
        let folder = self.folder(path.parent().unwrap_or(path));
        let needs: &[Access] = if access == Access::Read { &[Access::Read] } else { &[Access::Read, Access::Write] };
        let by_rule = needs.iter().find_map(|&access| self.stopped(&folder, path, is_folder, access));
        let by_name = || {
            let lists =
                [self.linked.get_or_init(|| protected::linked(&self.root, &self.agent.hosts)), &protected::BY_NAME];
            // A host may keep a project among its own files. In the shell, it is the agent that picks the root.
            let counts = |part: &&Path| !self.agent.over_mcp || !self.root.starts_with(part);
            let mut parts = path.ancestors().take_while(counts).enumerate();
            parts.find_map(|(up, part)| {
                lists.iter().find_map(|rules| stopping(rules, part, is_folder || up > 0, Access::Write))
            })
        };
        let denial = by_rule.or_else(|| Some((access == Access::Write).then(by_name)??.denial(&self.root)));
        denial.map_or(Ok(()), Err)
    }

    fn stopped(&self, parent: &Folder, path: &Path, is_folder: bool, access: Access) -> Option<Denial> {
        let by_itself = || stopping(&parent.rules, path, is_folder, access).map(|rule| rule.denial(&self.root));
        parent.stopped[access as usize].clone().or_else(by_itself)
    }

    fn folder(&self, path: &Path) -> Arc<Folder> {
        if let Some(known) = self.folders.read().unwrap_or_else(PoisonError::into_inner).get(path.as_os_str()) {
            return known.clone();
        }
        let top = self.top.get_or_init(|| self.top());
        let parent = path.parent().map(|parent| self.folder(parent));
        let parent = parent.unwrap_or_else(|| Arc::new(Folder { rules: top.rules.clone(), stopped: [None, None] }));
        let stopped = [Access::Read, Access::Write].map(|access| self.stopped(&parent, path, true, access));
        let mut own = Vec::from_iter(top.ignore_files.iter().flat_map(|name| self.ignore_file(name, path, top)));
        if self.is_another_tree(path) {
            own.extend(load(&self.agent, &[path.to_owned()]).0);
        }
        if path != top.home {
            own.extend(self.of_other_project(path, top));
            own.extend(self.agent.hosts.iter().flat_map(|host| settings::in_folder(host, path, &self.agent)));
        }
        let rules = if own.is_empty() { parent.rules.clone() } else { Arc::new([&parent.rules[..], &own].concat()) };
        let folder = Arc::new(Folder { rules, stopped });
        self.folders.write().unwrap_or_else(PoisonError::into_inner).insert(path.into(), folder.clone());
        folder
    }

    /// A rule for the root's `config/keys` holds for that path in each linked work tree too.
    fn is_another_tree(&self, folder: &Path) -> bool {
        let may_be = match folder.starts_with(&self.root) {
            true => {
                folder != self.root && folder.parent().is_some_and(|it| it.to_string_lossy().ends_with("worktrees"))
            }
            false => !self.root.starts_with(folder),
        };
        may_be && folder.join(".git").exists() || folder != self.root && self.further.iter().any(|root| root == folder)
    }

    /// In a shell the root follows the agent's `cd`, so its host may have been started in any folder that has settings.
    ///
    /// ```text
    /// shop/opencode.json denies lib/keys    and so does stet, from shop/lib if that is a submodule, and from above shop
    /// ```
    fn of_other_project(&self, folder: &Path, top: &Top) -> Vec<Rule> {
        let has_settings = || settings::project_names(&self.agent).any(|name| folder.join(name).exists());
        if self.agent.over_mcp || top.starts.iter().any(|start| start == folder) || !has_settings() {
            return Vec::new();
        }
        // In lists of their own they can only deny more.
        load(&self.agent, &[folder.to_owned()]).0.into_iter().map(|rule| rule.in_list_of(folder)).collect()
    }

    fn ignore_file(&self, name: &'static str, folder: &Path, top: &Top) -> Vec<Rule> {
        // Git's own file holds only inside its work tree: a home that ignores `*` says nothing about a project in it.
        let tree = || top.work_tree.get_or_init(|| files::work_tree(&self.root).to_owned());
        let is_elsewhere =
            name == ".gitignore" && (folder == top.home || folder != tree() && tree().starts_with(folder));
        if is_elsewhere { Vec::new() } else { settings::ignore_file(name, &folder.join(name), folder) }
    }

    fn top(&self) -> Top {
        let mut starts = vec![self.root.clone()];
        if let Some(here) = std::env::current_dir().ok().filter(|here| !self.agent.over_mcp && *here != self.root) {
            starts.extend([files::work_tree(&here).to_owned(), here]);
            starts.dedup();
        }
        let (mut rules, ignore_files) = load(&self.agent, &starts);
        rules.extend(self.stores.iter().cloned().map(|store| {
            let origin = Origin::new("store", "stet's own rules", Path::new(""), Access::Read);
            Rule::new(&origin, Pattern::under(&files::resolved(store)), Verdict::Deny, "the store")
        }));
        Top {
            starts,
            rules: Arc::new(rules),
            ignore_files,
            home: files::resolved(files::expand("~")),
            work_tree: OnceLock::new(),
        }
    }
}

/// The rules of an agent that was started in one of `starts`, and the ignore files to look for in every folder.
fn load(agent: &Agent, starts: &[PathBuf]) -> (Vec<Rule>, Vec<&'static str>) {
    let mut context = Context { agent, starts, rules: Vec::new(), ignore_files: vec![".stetignore"] };
    for host in &agent.hosts {
        context.ignore_files.extend(host.ignore_files);
        context.rules.extend(built_in(host, starts));
        settings::load(host, &mut context);
    }
    if agent.hosts.is_empty() {
        settings::load_for_unknown_host(&mut context);
    }
    (context.rules, context.ignore_files)
}

fn built_in(host: &Host, starts: &[PathBuf]) -> Vec<Rule> {
    let mut rules = Vec::new();
    for (lines, access, verdict) in
        [(host.never_reads, Access::Read, Verdict::Deny), (host.asks_to_write, Access::Write, Verdict::Ask)]
    {
        for start in starts.iter().filter(|_| !lines.is_empty()) {
            let origin = Origin::new(host.name, format!("{}'s built-in rules", host.title), start, access);
            rules.extend(lines.split(' ').filter_map(|line| Rule::gitignore(&origin, line, verdict)));
        }
    }
    rules
}
