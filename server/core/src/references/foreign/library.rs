//! What each language's own library looks for by name. Whatever is not listed here may look for anything.

use crate::references::index::Language;
use crate::references::names::lists;

pub struct Library {
    /// Modules that call nothing on a value but its `protocols` and the query's `hooks`. Test libraries count.
    modules: &'static str,
    /// The methods that make a value a file, a handler and so on.
    pub protocols: &'static [&'static str],
    /// A type with this method passes on the calls that it lacks, and so may have the rest of any protocol.
    pub forwarder: Option<&'static str>,
    /// Names that need no import, and that read any field of their arguments.
    pub readers: &'static str,
    /// Common bases, and all their members that are not hooks. A `*` ends a prefix.
    bases: &'static [(&'static str, &'static str)],
    /// Bases make the names of such methods at run time, and so have no member to find.
    dispatched: &'static str,
}

const PYTHON: Library = Library {
    modules: "abc argparse array atexit base64 binascii bisect builtins bz2 calendar cmath collections colorsys \
        contextlib contextvars copy csv dataclasses datetime decimal difflib enum errno filecmp fnmatch fractions \
        functools gc getopt getpass glob graphlib gzip hashlib heapq hmac html inspect io ipaddress itertools json \
        keyword linecache locale logging lzma marshal math mimetypes numbers operator os pathlib pickle platform \
        plistlib pprint queue random re reprlib secrets select selectors shlex shutil signal stat statistics string \
        struct subprocess sys sysconfig tarfile tempfile textwrap threading time timeit tomllib traceback types typing \
        unicodedata unittest uuid warnings weakref zipfile zlib zoneinfo typing_extensions _typeshed attr attrs mock \
        pytest",
    forwarder: Some("__getattr__"),
    readers: "",
    protocols: &[
        "read",
        "readline",
        "readinto",
        "write",
        "write flush",
        "write writelines",
        "write writable",
        "write isatty",
        "read readable",
        "seek",
        "seek seekable",
        "tell",
        "fileno",
        "close",
        "aclose",
        "keys __getitem__",
        "items __getitem__",
        "filter",
        "format",
    ],
    bases: &[
        (
            "BaseException Exception ArithmeticError AssertionError EOFError IndexError KeyError LookupError \
            NotImplementedError RuntimeError TypeError ValueError Warning DeprecationWarning RuntimeWarning UserWarning",
            "args add_note with_traceback",
        ),
        ("Enum Flag", "name value _*"),
        (
            "IntEnum IntFlag",
            "name value _* as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag \
            is_integer numerator real to_bytes",
        ),
        ("NamedTuple tuple", "count index _*"),
        (
            "dict Dict TypedDict Mapping MutableMapping",
            "clear copy fromkeys get items keys pop popitem setdefault update values",
        ),
        ("list List Sequence MutableSequence", "append clear copy count extend index insert pop remove reverse sort"),
        (
            "str",
            "capitalize casefold center count encode endswith expandtabs find format format_map index join ljust lower lstrip \
            maketrans partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines \
            startswith strip swapcase title translate upper zfill is*",
        ),
        ("Iterable Iterator Hashable Sized", ""),
        (
            "TestCase",
            "addClassCleanup addCleanup addTypeEqualityFunc countTestCases debug defaultTestResult doClassCleanups doCleanups \
            enterClassContext enterContext fail failureException id longMessage maxDiff run runTest setUp setUpClass \
            shortDescription skipTest subTest tearDown tearDownClass assert* _*",
        ),
    ],
    dispatched: "do_* visit_* depart_*",
};

const ECMASCRIPT: Library = Library {
    modules: "assert events util node:assert node:events node:test node:util chai vitest @jest/globals",
    forwarder: None,
    readers: "fetch Request RequestInit Response ResponseInit Headers URLSearchParams Blob File Event CustomEvent Worker \
        Notification Intl navigator",
    protocols: &[
        "handleEvent",
        "next",
        "next return",
        "next throw",
        "write",
        "write close",
        "write abort",
        "write start",
        "pull",
        "pull cancel",
        "pull start",
        "transform",
        "transform flush",
        "transform start",
        "get set",
        "get has",
    ],
    bases: &[
        ("Error RangeError SyntaxError TypeError", "cause message name stack captureStackTrace"),
        (
            "EventEmitter",
            "addListener emit eventNames getMaxListeners listenerCount listeners off on once prependListener \
            prependOnceListener rawListeners removeAllListeners removeListener setMaxListeners _*",
        ),
        ("Iterable AsyncIterable Disposable AsyncDisposable", ""),
    ],
    dispatched: "",
};

const GO: Library = Library {
    modules: "bufio bytes cmp compress/gzip container/heap container/list context database/sql encoding encoding/base64 \
        encoding/binary encoding/csv encoding/gob encoding/hex encoding/json encoding/xml errors flag fmt io io/fs io/ioutil \
        log log/slog maps net/http net/http/httptest os os/exec reflect runtime slices sort strings sync sync/atomic testing \
        time github.com/google/go-cmp/cmp github.com/stretchr/testify/assert github.com/stretchr/testify/require",
    forwarder: None,
    readers: "",
    protocols: &[
        "Len Less Swap",
        "Len Less Swap Push Pop",
        "Read",
        "Write",
        "Close",
        "Seek",
        "ReadAt",
        "WriteAt",
        "ReadFrom",
        "WriteTo",
        "ReadByte",
        "UnreadByte",
        "WriteByte",
        "ReadRune",
        "UnreadRune",
        "WriteString",
        "Write Flush",
        "ServeHTTP",
        "RoundTrip",
        "Header Write WriteHeader",
        "Hijack",
        "Cookies SetCookies",
        "Open",
        "Open Glob",
        "Open ReadFile",
        "Open Sub",
        "Stat",
        "ReadDir",
        "Readdir",
        "Name Size Mode ModTime IsDir Sys",
        "Name IsDir Type Info",
        "String Set",
        "String Set Get",
        "IsBoolFlag",
        "Deadline Done Err Value",
        "Lock Unlock",
        "Scan",
        "Value",
        "Format",
        "Equal",
        "IsZero",
        "Token",
        "Error Timeout",
        "Error Temporary",
        "Enabled Handle WithAttrs WithGroup",
        "Level",
        "Accept Close Addr",
        "Network String",
        "LocalAddr RemoteAddr SetDeadline SetReadDeadline SetWriteDeadline",
        "Write Sum Reset Size BlockSize",
    ],
    bases: &[
        ("Mutex RWMutex Locker", "Lock RLock RLocker RUnlock TryLock TryRLock Unlock"),
        ("error Stringer", ""),
        ("Closer", "Close"),
        ("ReadCloser", "Close Read"),
        ("WriteCloser", "Close Write"),
        ("Context", "Deadline Done Err Value"),
        // That of `net/http`, or of `log/slog`.
        ("Handler", "ServeHTTP Enabled* Handle* WithAttrs* WithGroup*"),
        ("ResponseWriter", "Header Write WriteHeader"),
        ("RoundTripper", "RoundTrip"),
    ],
    dispatched: "",
};

const JAVA: Library = Library {
    modules: "java",
    forwarder: None,
    readers: "",
    protocols: &[],
    bases: &[
        (
            "Throwable Error Exception RuntimeException IOException IllegalArgumentException IllegalStateException",
            "fillInStackTrace getCause getLocalizedMessage getMessage getStackTrace initCause printStackTrace setStackTrace",
        ),
        ("Serializable Cloneable", ""),
        ("AutoCloseable Closeable", "close"),
        ("Runnable", "run"),
        ("Callable", "call"),
        ("Supplier", "get"),
        ("Consumer BiConsumer", "accept andThen"),
        ("Function BiFunction", "andThen apply compose"),
        ("Predicate", "and negate or test"),
        ("Object", "getClass notify notifyAll wait"),
        ("Comparable", "compareTo"),
        ("Comparator", "compare reversed thenComparing*"),
        ("Iterable", "forEach iterator spliterator"),
        ("Iterator", "forEachRemaining hasNext next remove"),
    ],
    dispatched: "",
};

impl Library {
    /// In Rust nothing is looked for by name: a block says which trait it implements.
    pub fn of(language: Language) -> Option<&'static Self> {
        match language {
            Language::Python => Some(&PYTHON),
            Language::Ecmascript => Some(&ECMASCRIPT),
            Language::Go => Some(&GO),
            Language::Java => Some(&JAVA),
            Language::Rust => None,
        }
    }

    /// The module of a name that needs no import is empty.
    pub fn has_module(&self, module: &str) -> bool {
        let top = if module.contains('/') { module } else { module.split('.').next().unwrap_or(module) };
        module.is_empty() || lists(self.modules, top)
    }

    /// `None` if that base is not listed, or has members that start like this one.
    pub fn base_has(&self, base: &str, member: &str) -> Option<bool> {
        let (_, members) = self.bases.iter().find(|(names, _)| lists(names, base))?;
        Some(lists(members, member)).filter(|&has| has || !has_prefix(members, member))
    }

    pub fn protocols_with(&self, method: &str) -> impl Iterator<Item = &'static str> {
        self.protocols.iter().copied().filter(move |names| lists(names, method))
    }

    pub fn dispatches(&self, method: &str) -> bool {
        has_prefix(self.dispatched, method)
    }
}

fn has_prefix(patterns: &str, name: &str) -> bool {
    patterns.split(' ').filter_map(|pattern| pattern.strip_suffix('*')).any(|prefix| name.starts_with(prefix))
}
