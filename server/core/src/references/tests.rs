//! Small projects held in memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::*;
use crate::{Edit, Source, Text, detect_language};

struct Memory {
    paths: Vec<String>,
    sources: Vec<Arc<Source>>,
}

impl Files for Memory {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn root_name(&self) -> &str {
        "project"
    }

    fn source(&self, file: FileId) -> Option<Arc<Source>> {
        Some(self.sources[file].clone())
    }

    fn for_each(&self, files: &[FileId], work: &(dyn Fn(FileId) + Sync)) {
        files.iter().for_each(|&file| work(file));
    }
}

fn source(path: &str, text: &str) -> Source {
    Source::new(Text::new(text), detect_language(Path::new(path), ""))
}

/// Files that each start with a line `--- PATH`.
fn files(case: &str) -> Vec<(&str, &str)> {
    let mut files: Vec<_> = case.split("--- ").skip(1).map(|file| file.split_once('\n').unwrap()).collect();
    files.sort();
    files
}

fn memory(files: &[(&str, &str)]) -> Memory {
    Memory {
        paths: files.iter().map(|(path, _)| (*path).to_owned()).collect(),
        sources: files.iter().map(|(path, text)| Arc::new(source(path, text))).collect(),
    }
}

fn having(memory: &Memory, name: &str) -> Vec<FileId> {
    (0..memory.paths.len()).filter(|&file| !words(memory.sources[file].text().as_str(), name).is_empty()).collect()
}

/// The sure and the doubtful sites.
fn uses(survey: &Survey) -> Vec<(FileId, usize, Verdict, String)> {
    let sites = survey.sites.iter().filter(|site| matches!(site.verdict, Verdict::Sure | Verdict::Doubtful));
    sites.map(|site| (site.file, site.range.start, site.verdict, site.group.clone())).collect()
}

/// Cases are files of `tests/fixtures/references`: a line `=== SYMBOL`, then files in which `«name»` is sure and
/// `‹name›` doubtful.
#[test]
fn sorts_the_fixtures_as_marked() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/references");
    let mut wrong = String::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let all = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        for case in all.split("=== ").skip(1) {
            let symbol = case.split_whitespace().next().unwrap();
            let plain = case.replace(['«', '»', '‹', '›'], "");
            let (memory, wanted) = (memory(&files(&plain)), Wanted::parse(symbol).unwrap());
            let candidates = having(&memory, wanted.name());
            let project = Project::new(&memory, wanted.name(), &candidates);
            let target = wanted.find(&project, &candidates).unwrap_or_else(|why| panic!("{why} in {case}"));
            let survey = Survey::of(&project, target, &Vec::from_iter(0..memory.paths.len()));
            let sliced = Project::new(&memory, wanted.name(), &candidates)
                .on_slices(|it| Survey::of(it, survey.target.clone(), &[]));
            assert_eq!(uses(&sliced), uses(&Survey::of(&project, survey.target.clone(), &[])), "{case}");
            for (file, (path, expected)) in files(case).into_iter().enumerate() {
                let mut marked = project.text(file).to_owned();
                for site in survey.sites.iter().rev().filter(|site| site.file == file) {
                    match site.verdict {
                        Verdict::Sure => marked.replace_range(site.range.clone(), &format!("«{}»", wanted.name())),
                        Verdict::Doubtful => marked.replace_range(site.range.clone(), &format!("‹{}›", wanted.name())),
                        Verdict::Other | Verdict::Mention => {}
                    }
                }
                for (got, expected) in marked.lines().zip(expected.lines()).filter(|(got, expected)| got != expected) {
                    wrong.push_str(&format!("{symbol} in {path}:\n  expected {expected}\n  got      {got}\n"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

/// Symbols are drawn from stet's own sources.
#[test]
fn slices_give_the_same_answers_as_whole_files() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut random = fastrand::Rng::with_seed(std::env::var("STET_SEED").map_or(1, |seed| seed.parse().unwrap()));
    for (folder, extension) in
        [("server/core/src/references", "rs"), ("editors/vscode/src", "ts"), ("tests/trial", "py")]
    {
        let paths = std::fs::read_dir(top.join(folder)).unwrap().map(|entry| entry.unwrap().path());
        let read = |path: PathBuf| {
            (path.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(path).unwrap())
        };
        let texts =
            BTreeMap::from_iter(paths.filter(|path| path.extension().is_some_and(|own| own == extension)).map(read));
        let memory = memory(&Vec::from_iter(texts.iter().map(|(path, text)| (path.as_str(), text.as_str()))));
        let mut symbols = Vec::new();
        for (file, source) in memory.sources.iter().enumerate() {
            symbols.extend(source.symbols().iter().map(|symbol| (file, symbol.path.join("."))));
        }
        random.shuffle(&mut symbols);
        let compare = |(file, symbol): &(FileId, String)| {
            let wanted = Wanted::parse(symbol)?;
            let candidates = having(&memory, wanted.name());
            let project = || Project::new(&memory, wanted.name(), &candidates);
            let target = wanted.find(&project(), &[*file]).ok()?;
            let sites = |project: &Project| uses(&Survey::of(project, target.clone(), &[]));
            assert_eq!(project().on_slices(sites), sites(&project()), "{symbol} in {}", memory.paths[*file]);
            Some(())
        };
        assert!(symbols.iter().filter_map(compare).take(60).count() > 5, "too few symbols in {folder}");
    }
}

/// The first file after the rename, or the clash.
fn renamed(case: &str, symbol: &str, new: &str) -> Result<String, Clash> {
    let (memory, wanted) = (memory(&files(case)), Wanted::parse(symbol).unwrap());
    let candidates = having(&memory, wanted.name());
    let project = Project::new(&memory, wanted.name(), &candidates);
    let survey = Survey::of(&project, wanted.find(&project, &candidates).unwrap(), &[]);
    if let Some((_, clash)) = survey.clash(&project, new, &having(&memory, new)) {
        return Err(clash);
    }
    Ok(Edit::new(survey.edits(&project, new).remove(&0).unwrap().replacements).unwrap().apply(project.text(0)))
}

#[test]
fn a_shorthand_keeps_its_other_half() {
    let script = "--- a.ts\nconst user = 1;\nsend({ user });\n";
    assert_eq!(renamed(script, "user", "who").unwrap(), "const who = 1;\nsend({ user: who });\n");
    let rust = "--- a.rs\nstruct A { x: u8 }\nfn f(x: u8) { let A { ref x } = A { x }; }\n";
    let expected = "struct A { y: u8 }\nfn f(x: u8) { let A { y: ref x } = A { y: x }; }\n";
    assert_eq!(renamed(rust, "A.x", "y").unwrap(), expected);
    assert_eq!(renamed("--- a.ts\nconst { n } = f();\nn;\n", "n", "m").unwrap(), "const { n: m } = f();\nm;\n");
    let property = "--- a.ts\nclass A { constructor(public n: number) { f({ n }); } }\n";
    assert_eq!(renamed(property, "A.n", "m").unwrap(), "class A { constructor(public m: number) { f({ n: m }); } }\n");
    let common = "--- a.js\nfunction load() {}\nmodule.exports = { load };\n";
    assert_eq!(renamed(common, "load", "get").unwrap(), "function get() {}\nmodule.exports = { get };\n");
}

#[test]
fn a_name_that_is_taken_clashes() {
    let subclass =
        "--- a.py\nclass A:\n  def f(self): pass\n--- b.py\nfrom a import A\nclass B(A):\n  def g(self): pass\n";
    assert!(matches!(renamed(subclass, "A.f", "g"), Err(Clash::Defined(_))));
    assert!(matches!(renamed("--- a.py\ndef f(): pass\nx = list()\n", "f", "list"), Err(Clash::Captures(18))));
    assert!(matches!(renamed("--- a.py\ndef f(): pass\ndef h(g): f()\n", "f", "g"), Err(Clash::Hidden(24))));
    assert!(matches!(renamed("--- a.py\ndef f(): pass\n", "f", "class"), Err(Clash::Reserved(_))));
    let imported = "--- a.py\ndef f(): pass\n--- b.py\nfrom a import f\ndef g(): pass\ng()\n";
    assert!(renamed(imported, "f", "g").is_err());
    let unrelated = "--- a.py\nclass A:\n  def f(self): pass\nclass B:\n  def g(self): x.g()\n";
    assert!(renamed(unrelated, "A.f", "g").is_ok());
    assert!(renamed("--- a.rs\nstruct A { g: u8 }\nimpl A { fn f(&self) -> u8 { self.g } }\n", "A.f", "g").is_ok());
}

#[test]
fn a_go_name_has_to_suit_its_type_and_its_packages() {
    let members = "--- a.go\npackage a\ntype A struct{ name string }\nfunc (a A) Name() {}\n";
    assert!(matches!(renamed(members, "A.name", "Name"), Err(Clash::Defined(_))));
    assert!(matches!(renamed(members, "A.Name", "name"), Err(Clash::Defined(_))));
    let packages = "--- a/a.go\npackage a\nfunc Parse() {}\nfunc Own() {}\n--- a/b.go\npackage a\nimport \"fmt\"\n\
        --- go.mod\nmodule m\n--- main.go\npackage main\nimport (\"m/a\"; \"os\")\nfunc main() { a.Parse() }\n";
    assert!(matches!(renamed(packages, "Parse", "parse"), Err(Clash::Reserved(_))));
    assert!(matches!(renamed(packages, "Own", "fmt"), Err(Clash::Defined(_))));
    assert!(renamed(packages, "Own", "os").is_ok() && renamed(packages, "Parse", "Read").is_ok());
}

fn within(path: &str, text: &str, old: &str, new: &str) -> Result<String, Clash> {
    let found = within::rename(&source(path, text), std::slice::from_ref(&(0..text.len())), old, new).unwrap();
    found.clash.map_or_else(|| Ok(Edit::new(found.replacements).unwrap().apply(text)), Err)
}

#[test]
fn a_rename_within_places_takes_only_the_variable() {
    let cases = [
        ("a.py", "def f(n=n):\n  x.n = g(n=n, s='n') + f(n=1)\n", "def f(m=n):\n  x.n = g(n=m, s='n') + f(m=1)\n"),
        ("a.js", "function f({ n }) { return { n, o: x.n } }\n", "function f({ n: m }) { return { n: m, o: x.n } }\n"),
        (
            "a.rs",
            "fn f(n: u8) { println!(\"{n} n\"); A { n }.n }\n",
            "fn f(m: u8) { println!(\"{m} n\"); A { n: m }.n }\n",
        ),
        ("a.go", "package a\nfunc f(n int) A { return A{n: n} }\n", "package a\nfunc f(m int) A { return A{n: m} }\n"),
        (
            "a.go",
            "package a\nfunc f(n int) { g(map[int]A{n: {n: 1}}, []map[int]int{{n: 1}}) }\n",
            "package a\nfunc f(m int) { g(map[int]A{m: {n: 1}}, []map[int]int{{m: 1}}) }\n",
        ),
        ("a.rs", "fn f(n: u8) { info!(n = n, \"\"); }\n", "fn f(m: u8) { info!(n = m, \"\"); }\n"),
        ("a.c", "int f(int n) { return p->n + q.n > n; }\n", "int f(int m) { return p->n + q.n > m; }\n"),
        ("a.py", "x.n(1)\n", "x.m(1)\n"),
    ];
    for (path, before, after) in cases {
        assert_eq!(within(path, before, "n", "m").as_deref(), Ok(after));
    }
    assert!(matches!(within("a.py", "def f(n, m): pass\n", "n", "m"), Err(Clash::Defined(_))));
    assert!(matches!(within("a.py", "def f(n): return m\n", "n", "m"), Err(Clash::Captures(_))));
    assert!(matches!(within("a.rs", "fn f(n: u8) { let m = 1; n }\n", "n", "m"), Err(Clash::Hidden(_))));
    assert!(matches!(within("a.tsx", "function f(Tag) { return <Tag />; }\n", "Tag", "tag"), Err(Clash::Reserved(_))));
    assert!(within("a.rs", "fn f(n: u8) { let m = n; m }\n", "n", "m").is_ok());
}
