use crate::syntax::Symbol;
use crate::syntax::parsed::Parsed;
use crate::syntax::tests::source;

const C: &str = "\
#include <a.h>
#define LIMIT 3
#define TWICE(x) ((x) + \\
    (x))

/* A node. */
typedef struct node {
    int value : 3;
    union { char *a; long b[2]; } either;
    void (*visit)(struct node *);
} node_t;
typedef int (*hook_t)(void);
enum mode { FAST, SLOW = 2 };
static const struct { int x; } points[] = { {1}, {2} };
int a, b = 2;
extern char **find(const char *key);

#ifdef WIDE
static unsigned long
count(const node_t *node)
{
    struct pair {
        int first;
    } local;
    typedef long wide;
    return '}';
}
#endif
";

const GO: &str = "\
package a

import (\"b\"; c \"d\")

// E is one.
type E[T any] struct {
\tF, G int
\th    []T `tag`
\tb.I
\tJ[T]
}

type (
\tK = map[string]int
\tL [size]byte
\tM interface {
\t\tN() error
\t}
)

const O, P = 1, 2

var q = []struct{ r int }{{1}}

//go:noinline
func (e *E[T]) S(u func()) struct{} {
\ttype v struct{ w int }
\tswitch u.(type) {
\t}
\treturn struct{}{}
}

func x()
";

const JAVA: &str = "\
package a;

import b.*;

/** One. */
@C(d = {1, 2})
public final class E<T extends F<T>> implements G {
    private Map<H, I[]> j = new HashMap<H, I[]>(), k;
    static { l(E.class); }
    Runnable m = new Runnable() {
        int n;
        @Override public void run() {}
    };

    <U> E(@O U p) throws Q {
        class R { int s; }
        t(() -> new V(\"}\") {
            void w() {}
        });
    }

    enum X { Y(1) { void z() {} }, A; abstract void z(); }
    record B(int c) { B {} }
    @interface D { int e() default 1; }
}
";

const SAMPLES: [(&str, &str); 3] = [("a.c", C), ("a.go", GO), ("A.java", JAVA)];

fn scanned(path: &str, text: &str) -> Option<Vec<Symbol>> {
    let source = source(path, text);
    super::symbols(source.language()?, &source)
}

/// `None` if the tree has an error.
fn parsed(path: &str, text: &str) -> Option<Vec<Symbol>> {
    let source = source(path, text);
    source.clean_tree()?;
    source.concrete_at_hand()?.symbols(source.text())
}

fn outline(text: &str) -> Option<String> {
    let row =
        |symbol: Symbol| format!("{} {}", source("a.c", text).text().lines_of(&symbol.span), symbol.path.join("."));
    Some(Vec::from_iter(scanned("a.c", text)?.into_iter().map(row)).join(", "))
}

#[test]
fn a_scan_finds_what_the_tree_has() {
    for (path, text) in SAMPLES {
        assert_eq!(scanned(path, text).unwrap(), parsed(path, text).unwrap(), "{path}");
    }
}

#[test]
fn a_macro_takes_no_other_definition_with_it() {
    for (text, expected) in [
        ("DEFINE(a)\nDEFINE(int, b)\nstatic int c(void) {\n}\n", "3-4 c"),
        ("IMPLEMENT_const(A)\n\nA *b(void);\nEXPORT(b);\n", "3 b"),
        ("NORETURN PRINTF(1, 2) static void a(char *b, ...) {\n}\nint c(void) {\n}\n", "1-2 a, 3-4 c"),
        ("METHOD(A, b) {\n  int c;\n}\nTEST(d) {\n}\n", "1-3 METHOD, 4-5 d"),
        ("int EXPORT PREFIX(a)(int b) {\n}\nSTACK_OF(C) *\nd(void);\n", "1-2 a, 3-4 d"),
        ("typedef BOOL (WINAPI *a)(B c, D e);\nlocal f_t g;\n", "1 a, 2 g"),
        ("struct a {\n  HEAD;\n  Array(b) c;\n};\n", "1-4 a, 3 a.c"),
    ] {
        assert_eq!(outline(text).as_deref(), Some(expected), "{text}");
    }
}

#[test]
fn what_is_unclear_is_left_to_the_tree() {
    for (path, text) in [
        ("a.c", "int a\nint b;\n"),
        ("a.c", "int a UNUSED;\n"),
        ("a.c", "BEGIN_BLOCK\nstatic int a;\n"),
        ("a.c", "DEPRECATED(\"a\")\nint b(void);\n"),
        ("a.c", "IMPLEMENT_rw(A)\nB *c(void);\n"),
        ("a.c", "int a(b)\n  int b;\n{\n}\n"),
        ("a.c", "#if A\nint b(void) {\n#else\nint c(void) {\n#endif\n}\n}\n"),
        ("a.c", "enum a { B =\n#if C\nD\n#endif\n};\n"),
        ("a.go", "var a = 1 +\nvar b = 2\n"),
        ("a.go", "func a() {\n\nfunc b() {\n}\n"),
        ("A.java", "class A {\n  int b = c\n  int d;\n}\n"),
        ("A.java", "class A {\n  int b\n  void c() {}\n}\n"),
        ("A.java", &format!("class A {{ int b = {}1{}; }}\n", "(".repeat(200), ")".repeat(200))),
    ] {
        assert_eq!(scanned(path, text), None, "{text}");
    }
}

#[test]
fn a_mangled_text_gives_whole_symbols_or_none() {
    let (mut rng, mut read) = (fastrand::Rng::with_seed(1), 0);
    for (path, text) in SAMPLES.into_iter().cycle().take(6_000) {
        let mut pieces = Vec::from_iter(text.split_inclusive(|each: char| !each.is_alphanumeric()));
        for _ in 0..rng.usize(1..4) {
            let [from, to] = [(); 2].map(|()| rng.usize(..pieces.len()));
            match rng.u8(..3) {
                0 => _ = pieces.drain(from..pieces.len().min(from + rng.usize(1..6))),
                1 => pieces.insert(to, pieces[from]),
                _ => pieces.swap(from, to),
            }
        }
        let text = pieces.concat();
        for symbol in scanned(path, &text).inspect(|_| read += 1).unwrap_or_default() {
            assert!(symbol.span.start <= symbol.name.start && symbol.name.end <= symbol.span.end, "{text}");
        }
    }
    assert!(read > 600, "only {read} were read");
}
