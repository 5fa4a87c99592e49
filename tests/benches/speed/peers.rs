//! stet beside the programs that do the same work, in each main language.

use std::sync::Once;
use std::time::Duration;

use stet_tests::Project;
use stet_tests::corpus::Sample;
use stet_tests::report::{head, median, row};

use crate::draw::{self, Language};
use crate::edits::{self, Kind};
use crate::files::{Fresh, serial};
use crate::front_end::FrontEnd;
use crate::timing::{Milliseconds, judged, process, process_on_terminal, program, race, shown};

const ROUNDS: usize = 5;
const REWRITTEN_TREE_FILES: usize = 1_000;

/// stet's time and the peer's, on each file of a language.
type Times = Vec<[Milliseconds; 2]>;

/// One row of the table that all these sections share.
fn report(work: &str, peer: &str, target: f64, languages: impl Iterator<Item = Times>) {
    static HEAD: Once = Once::new();
    HEAD.call_once(|| {
        println!("\n### Beside the peers");
        println!("\nTimes as fast as the peer: the median, and in brackets the worst. **Bold** misses the target.");
        let names = draw::languages().map(|language| language.name);
        head(2, &Vec::from_iter(["Work", "Peer", "Median ms, ours / peer", "Target"].into_iter().chain(names)));
    });
    let languages = Vec::from_iter(languages);
    let [ours, theirs] = [0, 1].map(|side| shown(median(languages.iter().flatten().map(|pair| pair[side]))));
    let cells = languages.iter().map(|times| {
        let ratios = times.iter().map(|[ours, theirs]| theirs / ours);
        format!("{} ({:.1})", judged(median(ratios.clone()), target), ratios.fold(f64::MAX, f64::min))
    });
    row([work.to_owned(), peer.to_owned(), format!("{ours} / {theirs}"), format!("{target:.2}")]
        .into_iter()
        .chain(cells));
}

/// Far less than a model takes between a read and its edit. A server may use it.
fn think() {
    std::thread::sleep(Duration::from_millis(50));
}

pub fn edits() {
    let project = Project::with(&[]);
    let (cli, mcp) = (FrontEnd::command_line(&project), FrontEnd::mcp(&project));
    let times = |language: &Language| {
        let samples = language.samples(|sample| edits::fifty(sample, edits::VARIED));
        let times = samples.iter().map(|(sample, edits)| {
            let run = |reader: &FrontEnd, apply: &dyn Fn(&str, &str) -> Milliseconds| {
                let file = Fresh::plain(&project, sample);
                let header = reader.header(&file.path);
                think();
                let time = apply(&file.path, &header);
                file.expect(&edits::applied(edits, &file.text));
                time
            };
            let through =
                |front_end: &FrontEnd| run(front_end, &|_, header| front_end.edit(&edits::script(header, edits)).1);
            let patch = || run(&cli, &|path, _| process(project.program("apply_patch"), &edits::patch(path, edits)).1);
            race(ROUNDS, [&|| through(&mcp), &|| through(&cli), &patch])
        });
        Vec::from_iter(times)
    };
    let all = Vec::from_iter(draw::languages().map(times));
    for (side, title, target) in [(0, "50 edits through MCP", 2.0), (1, "50 edits as a process", 1.5)] {
        let rows = all.iter().map(|times| times.iter().map(|each| [each[side], each[2]]).collect());
        report(title, "`apply_patch`", target, rows);
    }
}

pub fn vi() {
    let project = Project::with(&[]);
    let cli = FrontEnd::command_line(&project);
    let times = |language: &Language| {
        let samples = language.samples(|sample| edits::fifty(sample, &[Kind::Substitute]));
        let times = samples.iter().map(|(sample, edits)| {
            let script = edits::vi_script(edits);
            let run = |apply: &dyn Fn(&str, &str) -> Milliseconds| {
                let file = Fresh::plain(&project, sample);
                let time = apply(&file.path, &cli.header(&file.path));
                file.expect(&edits::applied(edits, &file.text));
                time
            };
            let nvim = |path: &str, _: &str| {
                let command = program(&project, "nvim", &["-es", "-u", "NONE", "-i", "NONE", "-n", path]);
                process(command, &format!("{script}:wq\n")).1
            };
            race(ROUNDS, [&|| run(&|_, header| cli.vi(header, &script).1), &|| run(&nvim)])
        });
        times.collect()
    };
    report("50 vi substitutions as a process", "`nvim -es`", 2.0, draw::languages().map(times));
}

pub fn outline() {
    let project = Project::with(&[]);
    let cli = FrontEnd::command_line(&project);
    let times = |language: &Language| {
        let tilth = |path: &str| process_on_terminal(program(&project, "tilth", &[path]));
        // It prints a short file whole, and passes over a generated one.
        let is_outlined = |sample: &Sample| tilth(&Fresh::plain(&project, sample).path).0.contains("[outline]");
        let times = language.samples(|sample| is_outlined(sample).then_some(())).into_iter().map(|(sample, ())| {
            let run = |outline: &dyn Fn(&str) -> (String, Milliseconds)| {
                let file = Fresh::plain(&project, &sample);
                let (output, time) = outline(&file.path);
                assert!(output.contains(&file.path) && output.len() < file.text.len(), "not an outline:\n{output}");
                time
            };
            race(ROUNDS, [&|| run(&|path| cli.outline(path)), &|| run(&tilth)])
        });
        times.collect()
    };
    report("An outline as a process", "tilth", 2.0, draw::languages().map(times));
}

/// Each tool gets its own copy of the tree, and takes each pattern in turn.
pub fn rewrite() {
    // Kept to the end, since ext4 is slow to make files just after many were deleted.
    let projects = [(); 2].map(|()| Project::with(&[]));
    let times = |language: &Language| {
        let (texts, folder) = (language.texts(|text| text.lines().count() <= 3_000), serial());
        let files = Vec::from_iter(
            (0..REWRITTEN_TREE_FILES)
                .map(|index| format!("{folder}/{}/{index}.{}", index / 25, language.extension))
                .zip(texts.iter().cycle()),
        );
        projects.iter().for_each(|project| files.iter().for_each(|(path, text)| project.write(path, text)));
        let times = language.rewrites.map(|(pattern, template)| {
            // Otherwise stet's first sync would pay for writing the trees.
            rustix::fs::sync();
            let script = format!("@@@ {folder}/**/*.{}\n@@ rewrite {pattern} => {template}\n", language.extension);
            let ours = process(projects[0].command(&["edit"]), &script).1;
            let arguments = ["run", "-U", "-p", pattern, "-r", template, &folder.to_string()];
            [ours, process(program(&projects[1], "ast-grep", &arguments), "").1]
        });
        // The texts differ in a match within a match, and in the layout of a list.
        let theirs = Vec::from_iter(files.iter().filter(|(path, text)| projects[1].text(path) != **text));
        let missed = theirs.iter().filter(|(path, text)| projects[0].text(path) == **text).count();
        assert!(missed * 20 < theirs.len(), "stet left {missed} of the {} files that ast-grep changed", theirs.len());
        // Only stet looks into Rust's macros, so there it changes more files.
        let ours = files.iter().filter(|(path, text)| projects[0].text(path) != **text).count();
        let is_level = ours.abs_diff(theirs.len()) * 20 < theirs.len();
        assert!(is_level || language.extension == "rs", "stet changed {ours} files, and ast-grep {}", theirs.len());
        times.to_vec()
    };
    report("`rewrite` over 1,000 files", "ast-grep", 1.0, draw::languages().map(times));
}

pub fn lsp() {
    let project = Project::with(&[]);
    let (lsp, mcp) = (FrontEnd::lsp(&project), FrontEnd::mcp(&project));
    let times = |language: &Language| {
        let times = language.samples(|_| Some(())).into_iter().map(|(sample, ())| {
            let read = |front_end: &FrontEnd| {
                let file = Fresh::plain(&project, &sample);
                // Until the parse after the last read is done.
                std::thread::sleep(Duration::from_millis(25));
                let (reply, time) = front_end.read(&file.path, None);
                assert!(reply.contains(file.text.lines().last().unwrap()), "not the whole file:\n{reply}");
                time
            };
            race(ROUNDS, [&|| read(&lsp), &|| read(&mcp)])
        });
        times.collect()
    };
    report("A whole-file read over LSP", "MCP", 1.0 / 1.5, draw::languages().map(times));
}
