//! Real files of the main languages, drawn by seed from pinned packages.

use std::path::PathBuf;

use fastrand::Rng;
use stet_tests::corpus::Registry::{self, Crates, Npm, PyPi};
use stet_tests::corpus::{self, Sample};

const FILES: usize = 7;
const LINES: std::ops::RangeInclusive<usize> = 1_000..=3_000;

pub struct Language {
    pub name: &'static str,
    pub extension: &'static str,
    packages: &'static [Package],
    /// Patterns for `rewrite`, each with its template.
    pub rewrites: [(&'static str, &'static str); 3],
}

enum Package {
    Published(Registry, &'static str, &'static str),
    /// A folder of the standard library that comes with `gofmt`.
    Go(&'static str),
}

use Package::{Go, Published};

const AWS_LC: Package = Published(Crates, "aws-lc-fips-sys", "0.13.3");
const PROTOBUF: Package = Published(Crates, "protobuf-src", "2.1.1+27.1");
const REACT_NATIVE: Package = Published(Npm, "react-native", "0.73.0");
const Z3: Package = Published(Crates, "z3-sys", "0.8.1");
const SCRIPT_REWRITES: [(&str, &str); 3] =
    [("$A.push($B)", "$A.append($B)"), ("new Error($A)", "failure($A)"), ("Object.keys($A)", "keysOf($A)")];

const LANGUAGES: [Language; 7] = [
    Language {
        name: "Python",
        extension: "py",
        packages: &[
            Published(PyPi, "ansible-core", "2.17.0"),
            Published(PyPi, "click", "8.1.8"),
            Published(PyPi, "httpx", "0.28.1"),
            Published(PyPi, "pytest", "8.3.5"),
            Published(PyPi, "rich", "13.9.4"),
            Published(PyPi, "werkzeug", "3.0.6"),
            PROTOBUF,
        ],
        rewrites: [("len($A)", "size_of($A)"), ("$A.append($B)", "push($A, $B)"), ("ValueError($A)", "Invalid($A)")],
    },
    Language {
        name: "Rust",
        extension: "rs",
        packages: &[
            Published(Crates, "clap_builder", "4.5.27"),
            Published(Crates, "hyper", "1.6.0"),
            Published(Crates, "indexmap", "2.7.1"),
            Published(Crates, "regex-syntax", "0.8.5"),
            Published(Crates, "serde_json", "1.0.138"),
            Published(Crates, "tokio", "1.43.0"),
        ],
        rewrites: [("$A.len()", "$A.size()"), ("$A.push($B)", "$A.append($B)"), ("Arc::new($A)", "shared($A)")],
    },
    Language {
        name: "TypeScript",
        extension: "ts",
        packages: &[
            Published(Npm, "@tanstack/query-core", "5.69.0"),
            Published(Npm, "@tanstack/react-router", "1.114.3"),
            Published(Npm, "@trpc/server", "11.6.0"),
            Published(Npm, "rxjs", "7.8.0"),
            Published(Npm, "zod", "4.1.12"),
            Z3,
        ],
        rewrites: SCRIPT_REWRITES,
    },
    Language {
        name: "JavaScript",
        extension: "js",
        packages: &[
            Published(Npm, "@wordpress/block-library", "9.0.0"),
            Published(Npm, "bullmq", "5.0.0"),
            Published(Npm, "undici", "6.21.0"),
            Published(Npm, "zod", "4.1.12"),
        ],
        rewrites: SCRIPT_REWRITES,
    },
    Language {
        name: "Go",
        extension: "go",
        packages: &[Go("crypto"), Go("database"), Go("encoding"), Go("go"), Go("net"), Go("text"), AWS_LC],
        rewrites: [
            ("$N := len($A)", "$N := size($A)"),
            ("return errors.New($A)", "return failure($A)"),
            ("$A.Close()", "closeIt($A)"),
        ],
    },
    Language {
        name: "Java",
        extension: "java",
        packages: &[PROTOBUF, REACT_NATIVE, Z3],
        rewrites: [("$A.size()", "$A.count()"), ("$A.add($B)", "$A.append($B)"), ("$A.equals($B)", "$A.is($B)")],
    },
    Language {
        name: "C",
        extension: "c",
        packages: &[AWS_LC, Published(Crates, "libz-sys", "1.1.20"), PROTOBUF],
        rewrites: [("return NULL;", "return NOTHING;"), ("goto err;", "goto failed;"), ("$A == NULL", "is_null($A)")],
    },
];

/// All of them, or those that `STET_LANGUAGES` lists by extension.
pub fn languages() -> impl Iterator<Item = &'static Language> {
    let wanted = std::env::var("STET_LANGUAGES").ok();
    LANGUAGES.iter().filter(move |it| wanted.as_ref().is_none_or(|all| all.split(',').any(|one| one == it.extension)))
}

/// The published figures use the default seed. Tune on another, with `STET_SEED`.
pub fn rng() -> Rng {
    Rng::with_seed(std::env::var("STET_SEED").map_or(1, |seed| seed.parse().unwrap()))
}

impl Package {
    fn folder(&self) -> PathBuf {
        match *self {
            Published(registry, name, version) => corpus::fetch(registry, name, version),
            Go(folder) => corpus::tools().join("gofmt/go/src").join(folder),
        }
    }
}

impl Language {
    /// The texts that `fits`, shuffled, with the packages taking turns so that a large one does not outweigh the rest.
    pub fn texts(&self, fits: impl Fn(&str) -> bool) -> Vec<String> {
        let (mut rng, mut all) = (rng(), Vec::new());
        for package in self.packages {
            let texts = corpus::sources(&package.folder(), self.extension).into_iter().map(|(_, text)| text);
            // The peers would change other endings.
            let mut texts = Vec::from_iter(texts.filter(|it| it.ends_with('\n') && !it.contains('\r') && fits(it)));
            rng.shuffle(&mut texts);
            all.extend(texts.into_iter().enumerate());
        }
        rng.shuffle(&mut all);
        all.sort_by_key(|(turn, _)| *turn);
        all.into_iter().map(|(_, text)| text).collect()
    }

    /// Files of 1,000 to 3,000 lines, for which `prepare` has work.
    pub fn samples<T>(&self, prepare: impl Fn(&Sample) -> Option<T>) -> Vec<(Sample, T)> {
        let (language, extension) = (self.name, self.extension);
        let comment = if extension == "py" { "#" } else { "//" };
        let texts = self.texts(|text| LINES.contains(&text.lines().count())).into_iter();
        let samples = texts.map(|text| Sample { language, extension, comment, text });
        samples.filter_map(|sample| prepare(&sample).map(|work| (sample, work))).take(FILES).collect()
    }
}
