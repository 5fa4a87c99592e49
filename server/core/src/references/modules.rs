//! From an import to the files that it means, by each language's rules. Where they leave a choice, it is unknown.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::aliases::Aliases;
use super::index::{Index, Language, ScopeId, ScopeKind, TOP};
use super::names::lists;
use super::paths::{file_name, folder_of, folders_round, join, stem};
use super::project::{FileId, Project};
use super::value::{In, Value};

const PYTHON_ENDINGS: [&str; 4] = [".py", ".pyi", "/__init__.py", "/__init__.pyi"];
/// The standard modules, which win over a folder that has no `__init__.py`.
const PYTHON_MODULES: &str = "abc argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 cProfile \
    calendar cmath cmd code codecs codeop collections colorsys compileall concurrent configparser contextlib \
    contextvars copy copyreg csv ctypes curses dataclasses datetime dbm decimal difflib dis doctest email encodings \
    ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath \
    getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib importlib inspect io \
    ipaddress itertools json keyword linecache locale logging lzma mailbox marshal math mimetypes mmap modulefinder \
    msvcrt multiprocessing netrc nt ntpath nturl2path numbers opcode operator optparse os pathlib pdb pickle \
    pickletools pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr \
    pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select \
    selectors shelve shlex shutil signal site smtplib socket socketserver sqlite3 sre_compile sre_constants \
    sre_parse ssl stat statistics string stringprep struct subprocess symtable sys sysconfig syslog tabnanny tarfile \
    tempfile termios textwrap threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty \
    turtle turtledemo types typing unicodedata unittest urllib uuid venv warnings wave weakref webbrowser winreg \
    winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo";
const SCRIPT_EXTENSIONS: [&str; 9] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "d.ts"];
/// Scripts, and the files that declare their types.
const DECLARED_ENDINGS: [&str; 6] = [".js", ".mjs", ".cjs", ".d.ts", ".d.mts", ".d.cts"];
const NODE_MODULES: &str = "assert buffer child_process crypto events fs http https net os path process readline stream \
    url util zlib";

pub struct Modules<'a> {
    project: &'a Project<'a>,
    /// By name, the Python modules and packages that are not inside a package.
    python_tops: OnceCell<HashMap<&'a str, Vec<&'a str>>>,
    by_file_name: OnceCell<FxHashMap<&'a str, Vec<FileId>>>,
    /// For each kind of manifest, the folder of each package by its name.
    packages: [OnceCell<Vec<(String, &'a str)>>; 3],
    aliases: RefCell<FxHashMap<FileId, Aliases>>,
}

#[derive(Clone, Copy)]
enum Manifest {
    Cargo,
    Npm,
    Go,
}

impl<'a> Modules<'a> {
    pub fn new(project: &'a Project<'a>) -> Self {
        Self {
            project,
            python_tops: OnceCell::new(),
            by_file_name: OnceCell::new(),
            packages: Default::default(),
            aliases: RefCell::default(),
        }
    }

    pub fn import(&self, from: In<ScopeId>, index: &Index, path: &str) -> Value {
        let found = match index.dialect.language {
            Language::Python => self.python(from.file, path),
            Language::Ecmascript => self.script(from.file, path),
            Language::Rust => self.rust(from, index, path),
            Language::Go => Some(self.go(path)),
            Language::Java => Some(Value::Package(Language::Java, path.to_owned())),
        };
        found.unwrap_or(Value::Unknown)
    }

    /// The package whose other files share their top-level names with `file`.
    pub fn package_of(&self, file: FileId, index: &Index) -> Option<Value> {
        let path = self.project.path(file);
        let name = match index.dialect.language {
            Language::Go => folder_of(path),
            Language::Java => &index.package,
            Language::Python => stem(path),
            Language::Ecmascript => stem(path).trim_end_matches(".d"),
            Language::Rust => return None,
        };
        Some(Value::Package(index.dialect.language, name.to_owned()))
    }

    /// The files of a package that may define `name`.
    pub fn files_of(&self, language: Language, package: &str, name: &str) -> Vec<FileId> {
        let project = self.project;
        let has_name = |file: &FileId| project.text(*file).contains(name);
        match language {
            Language::Python => {
                let paths = PYTHON_ENDINGS.iter().map(|ending| format!("{package}{ending}"));
                paths.filter_map(|path| project.find(path.trim_start_matches('/'))).collect()
            }
            Language::Ecmascript => {
                DECLARED_ENDINGS.iter().filter_map(|ending| project.find(&format!("{package}{ending}"))).collect()
            }
            Language::Go => self.in_folder(package, ".go").filter(has_name).collect(),
            _ => {
                // A class that is not public may be in any file of its package.
                let others = project.candidates.iter().filter(|&&file| project.path(file).ends_with(".java"));
                let mut files: Vec<FileId> = self.named(&format!("{name}.java")).to_vec();
                if files.is_empty() && name.starts_with(char::is_uppercase) {
                    files.extend(others.copied().filter(has_name));
                }
                files.retain(|&file| project.index(file).is_some_and(|index| index.package == package));
                files
            }
        }
    }

    /// What `name` is in a package none of whose files defines it.
    pub fn child(&self, language: Language, package: &str, name: &str) -> Option<Value> {
        match language {
            Language::Python => self.python_module(join(package, name)),
            Language::Java if name.starts_with(char::is_lowercase) => {
                Some(Value::Package(language, format!("{package}.{name}").trim_start_matches('.').to_owned()))
            }
            Language::Java => self.named(&format!("{name}.java")).is_empty().then(|| Value::foreign(package, name)),
            _ => None,
        }
    }

    pub fn in_folder(&self, folder: &str, ending: &'static str) -> impl Iterator<Item = FileId> {
        let is_wanted = move |path: &str| folder_of(path) == folder && path.ends_with(ending);
        self.project.under(folder).filter(move |&file| is_wanted(self.project.path(file)))
    }

    fn named(&self, name: &str) -> &[FileId] {
        let all = self.by_file_name.get_or_init(|| {
            let mut all: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
            for (file, path) in self.project.files.paths().iter().enumerate() {
                all.entry(file_name(path)).or_default().push(file);
            }
            all
        });
        all.get(name).map_or(&[], Vec::as_slice)
    }

    fn packages(&self, manifest: Manifest) -> &[(String, &'a str)] {
        let (file, key) = match manifest {
            Manifest::Cargo => ("Cargo.toml", "name"),
            Manifest::Npm => ("package.json", "\"name\""),
            Manifest::Go => ("go.mod", "module"),
        };
        self.packages[manifest as usize].get_or_init(|| {
            let names = self.named(file).iter().flat_map(|&file| {
                let values = self.project.text(file).lines().filter_map(|line| {
                    let value = line.trim_start_matches([' ', '\t', '{']).strip_prefix(key)?;
                    let value = value.strip_prefix([' ', '\t', ':', '='])?.trim_start_matches([' ', ':', '=', '"']);
                    value.split(['"', ' ']).next()
                });
                let spelled = move |name: &str| {
                    if let Manifest::Cargo = manifest { name.replace('-', "_") } else { name.to_owned() }
                };
                values.map(move |name| (spelled(name), folder_of(self.project.path(file))))
            });
            names.collect()
        })
    }

    fn python(&self, from: FileId, path: &str) -> Option<Value> {
        let (dotted, importer) = (path.trim_start_matches('.'), self.project.path(from));
        let mut names = dotted.split('.').filter(|name| !name.is_empty());
        let start = match path.len() - dotted.len() {
            0 if dotted.is_empty() => return Some(Value::PythonPath(from)),
            0 => match self.python_top(from, names.next()?) {
                Value::Package(_, top) => top,
                Value::ForeignName { module, .. } => return Some(Value::foreign(&module, path.rsplit('.').next()?)),
                _ => return None,
            },
            dots => folders_round(importer).nth(dots - 1)?.to_owned(),
        };
        self.python_module(names.fold(start, |folder, name| join(&folder, name)))
    }

    fn python_module(&self, path: String) -> Option<Value> {
        let exists = !self.files_of(Language::Python, &path, "").is_empty() || !self.project.under(&path).is_empty();
        exists.then_some(Value::Package(Language::Python, path))
    }

    /// What `import name` means: the module nearest to the importer, else the project's only package of that name.
    ///
    /// ```text
    /// import helpers      in tests/test_cart.py, is tests/helpers.py
    /// import shop         there, is src/shop/__init__.py
    /// ```
    pub fn python_top(&self, from: FileId, name: &str) -> Value {
        let is_package = |folder: &str| self.project.find(&join(folder, "__init__.py")).is_some();
        if is_package("") && name == self.project.files.root_name() {
            return Value::Package(Language::Python, String::new());
        }
        let tops = self.python_tops.get_or_init(|| {
            let paths =
                self.project.files.paths().iter().filter(|path| path.ends_with(".py") || path.ends_with(".pyi"));
            let (mut modules, mut packages) = (FxHashSet::default(), FxHashSet::default());
            for path in paths {
                modules.extend(folders_round(path).chain([stem(path)]));
                packages.extend((file_name(path) == "__init__.py").then(|| folder_of(path)));
            }
            let mut tops: HashMap<&str, Vec<&str>> = HashMap::new();
            for module in modules.into_iter().filter(|module| !packages.contains(folder_of(module))) {
                tops.entry(file_name(module)).or_default().push(module);
            }
            tops
        });
        let Some(all) = tops.get(name) else { return Value::foreign(name, name) };
        // A folder with no `__init__.py` counts only if nothing else has the name.
        let is_plain = |top: &&str| !self.files_of(Language::Python, top, "").is_empty();
        let mut plain: Vec<&str> = all.iter().copied().filter(is_plain).collect();
        // `import redis` in `app/redis.py` is another's.
        let is_own_name = plain.extract_if(.., |top| *top == stem(self.project.path(from))).count() > 0;
        if plain.is_empty() && (is_own_name || lists(PYTHON_MODULES, name)) {
            return Value::foreign(name, name);
        }
        let tops = if plain.is_empty() { all } else { &plain };
        let in_folder = |folder| tops.iter().find(|top| folder_of(top) == folder);
        let mut installed = tops.iter().filter(|top| is_package(top) || file_name(folder_of(top)) == "src");
        let only = installed.next().filter(|_| installed.next().is_none());
        let nearest = folders_round(self.project.path(from)).find_map(in_folder);
        nearest.or(only).map_or(Value::Unknown, |top| Value::Package(Language::Python, (*top).to_owned()))
    }

    /// ```text
    /// "./cart"          cart.ts or cart/index.ts, beside the importer
    /// "@shop/core"      the project's package of that name, or else foreign if a package.json lists it
    /// "@/cart"          what the nearest tsconfig.json says, or else src/cart.ts beside that
    /// ```
    fn script(&self, from: FileId, path: &str) -> Option<Value> {
        let importer = self.project.path(from);
        if path.starts_with('.') {
            return self.script_at(folder_of(importer), path);
        }
        let configuration = self.round(importer, "tsconfig.json").next();
        if let Some(module) = configuration.and_then(|configuration| self.aliased(configuration, path)) {
            return Some(module);
        }
        let inside = |name: &str| path.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with('/'));
        if let Some((rest, folder)) =
            self.packages(Manifest::Npm).iter().find_map(|(name, at)| inside(name).zip(Some(at)))
        {
            return ["./src", "."].iter().find_map(|start| self.script_at(folder, &format!("{start}{rest}")));
        }
        let package: Vec<&str> = path.split('/').take(1 + usize::from(path.starts_with('@'))).collect();
        let (package, mut manifests) = (package.join("/"), self.round(importer, "package.json"));
        let is_listed = manifests.any(|manifest| self.project.text(manifest).contains(&format!("\"{package}\"")));
        if is_listed || path.starts_with("node:") || lists(NODE_MODULES, &package) {
            return Some(Value::foreign(&package, &package));
        }
        // The customary aliases of a package's own sources.
        let rest = path.strip_prefix("@/").or(path.strip_prefix("~/"))?;
        let folder = folder_of(self.project.path(configuration?));
        ["./src", "."].iter().find_map(|start| self.script_at(folder, &format!("{start}/{rest}")))
    }

    fn aliased(&self, configuration: FileId, path: &str) -> Option<Value> {
        let read = || Aliases::of(self.project.text(configuration)).unwrap_or_default();
        let paths = self.aliases.borrow_mut().entry(configuration).or_insert_with(read).targets(path);
        paths.iter().find_map(|path| self.script_at(folder_of(self.project.path(configuration)), path))
    }

    /// The files called `name` in the folders round `path`, nearest first.
    fn round(&self, path: &'a str, name: &'static str) -> impl Iterator<Item = FileId> {
        folders_round(path).filter_map(move |folder| self.project.find(&join(folder, name)))
    }

    fn script_at(&self, folder: &str, relative: &str) -> Option<Value> {
        let mut path = folder.to_owned();
        for part in relative.split('/') {
            path = match part {
                "" | "." => path,
                ".." if path.is_empty() => return None,
                ".." => folder_of(&path).to_owned(),
                name => join(&path, name),
            };
        }
        // `./cart.js` may be compiled from `cart.ts`.
        let has_extension = SCRIPT_EXTENSIONS.iter().any(|extension| path.ends_with(&format!(".{extension}")));
        let stems = [if has_extension { stem(&path).to_owned() } else { path.clone() }, join(&path, "index")];
        let is_folder = matches!(relative.rsplit('/').next(), Some("" | "." | ".."));
        let mut paths = stems
            .iter()
            .skip(usize::from(is_folder))
            .flat_map(|stem| SCRIPT_EXTENSIONS.map(|extension| format!("{stem}.{extension}")));
        let exact = self.project.find(&path).filter(|_| has_extension);
        exact.or_else(|| paths.find_map(|path| self.project.find(&path))).and_then(|file| self.top_of(file))
    }

    fn top_of(&self, file: FileId) -> Option<Value> {
        self.project.index(file).map(|_| Value::Scope(In { file, id: TOP }))
    }

    fn go(&self, path: &str) -> Value {
        let modules = self.packages(Manifest::Go);
        let inside = |(name, folder): &(String, &str)| {
            let rest = path.strip_prefix(name.as_str()).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some((name.len(), format!("{folder}{rest}").trim_start_matches('/').to_owned()))
        };
        match modules.iter().filter_map(inside).max() {
            Some((_, folder)) => Value::Package(Language::Go, folder),
            None if modules.is_empty() && !self.project.under(file_name(path)).is_empty() => Value::Unknown,
            None => Value::foreign(path, path),
        }
    }

    /// `path` is `crate`, `self`, `super`, or the name in a `mod name;`.
    fn rust(&self, from: In<ScopeId>, index: &Index, path: &str) -> Option<Value> {
        let own = index.enclosing(from.id, ScopeKind::Module)?;
        match (path, index.scopes[own].parent) {
            ("self", _) => Some(Value::Scope(from.with(own))),
            ("super", Some(parent)) => Some(Value::Scope(from.with(index.enclosing(parent, ScopeKind::Module)?))),
            ("super", None) => self.top_of(self.rust_parent(from.file)?),
            ("crate", _) => {
                let root = std::iter::successors(Some(from.file), |&file| self.rust_parent(file)).take(64).last()?;
                let path = self.project.path(root);
                let is_root = ["lib.rs", "main.rs", "build.rs"].contains(&file_name(path))
                    || ["", "bin", "tests", "examples", "benches"].contains(&file_name(folder_of(path)));
                // A module that a macro or `#[path]` declares still belongs to the library round it.
                let library = || self.round(path, "lib.rs").next();
                self.top_of(if is_root && file_name(path) != "mod.rs" { root } else { library()? })
            }
            (name, _) => {
                let (file, inline) = (self.project.path(from.file), index.path(own).join("/"));
                let folders = [stem(file), folder_of(file)].map(|folder| join(folder, &join(&inline, name)));
                let mut paths = folders.iter().flat_map(|at| [format!("{at}.rs"), format!("{at}/mod.rs")]);
                self.top_of(paths.find_map(|path| self.project.find(&path))?)
            }
        }
    }

    /// The file that has the `mod` item for this one.
    fn rust_parent(&self, file: FileId) -> Option<FileId> {
        let path = self.project.path(file);
        let module = if file_name(path) == "mod.rs" { folder_of(path) } else { stem(path) };
        let (folder, item) = (folder_of(module), format!("mod {};", file_name(module)));
        let paths = [format!("{folder}.rs"), join(folder, "mod.rs"), join(folder, "lib.rs"), join(folder, "main.rs")];
        let mut files = paths.iter().filter_map(|path| self.project.find(path));
        files.find(|&parent| parent != file && self.project.text(parent).contains(&item))
    }

    /// What a path that starts with `name` means, if nothing in scope has that name.
    pub fn rust_crate(&self, from: FileId, name: &str) -> Value {
        let crates = self.packages(Manifest::Cargo).iter().filter(|(own, _)| own == name);
        let mut libraries: Vec<FileId> =
            crates.filter_map(|(_, at)| self.project.find(&join(at, "src/lib.rs"))).collect();
        libraries.dedup();
        // The 2015 edition starts each `use` at the crate's root, and a macro may declare a module.
        let is_module = || {
            self.round(self.project.path(from), "lib.rs").any(|library| {
                let module = join(folder_of(self.project.path(library)), name);
                let is_dependency = |manifest| self.project.text(manifest).replace('-', "_").contains(name);
                (self.project.find(&format!("{module}.rs")).is_some() || !self.project.under(&module).is_empty())
                    && !self.round(self.project.path(from), "Cargo.toml").any(is_dependency)
            })
        };
        match libraries[..] {
            [library] => self.top_of(library).unwrap_or(Value::Unknown),
            [] if !is_module() => Value::foreign(name, name),
            _ => Value::Unknown,
        }
    }
}
