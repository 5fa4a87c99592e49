import html
import re

from support import read, run_rust

program = r"""
use evalexpr::{EvalexprError::*, *};

fn record() -> HashMapContext {
    let mut context = HashMapContext::new();
    eval_with_context_mut("n = 4; none = (); inner = (1, \"b\", (2, 3)); bin = false", &mut context).unwrap();
    context.set_function("never".into(), Function::new(|_| panic!("evaluated"))).unwrap();
    context
}

fn both(code: &str) -> EvalexprResult<Value> {
    let result = eval_with_context(code, &record());
    assert_eq!(result, eval_with_context_mut(code, &mut record()), "{code}");
    result
}

fn main() {
    for code in [
        "true || never()", "!(bin && never())", "bin && never() || n == 4", "true && !bin", "!(bin || bin)",
        "n ?? never() == 4", "gone ?? 1 == 1", "none??2 == 2", "gone ?? none ?? 3 == 3", "!(bin ?? true)",
        "gone + 1 ?? 7 == 7", "n ?? 1 + 1 == 4", "5 > gone ?? 0", "gone ?? -1 == -1", "max(gone ?? 9, 1) == 9",
        "len(\"a??\") /* ? */ == 3", "1 in inner", "(2, 3) in inner", "!(2 in inner)", "!(1.0 in inner)",
        "n in (3, 4)", "n + 1 in (5, 6) && true", "n in gone ?? (4, 5)", "\"ell\" in \"hello\"",
        "!(\"x\" in \"in\")", "!(n in ())", "!(n in none)", "-4 in (-n, 0)", "n in (4, 5) == true",
    ] {
        assert_eq!(both(code), Ok(Value::Boolean(true)), "{code}");
    }
    for code in ["false &&", "true ||", "1 ??", "?? 1", "1 in", "in = 1", "n ??="] {
        assert!(eval_with_context(code, &record()).is_err(), "{code}");
        assert!(eval_with_context_mut(code, &mut record()).is_err(), "{code}");
    }
    for code in ["1 && true", "true && 1", "false || 1"] {
        assert_eq!(both(code), Err(ExpectedBoolean { actual: Value::Int(1) }), "{code}");
    }
    for code in ["n ? 1", "n?", "n ? ? 1", "n ?= 1"] {
        assert!(matches!(both(code), Err(UnmatchedPartialToken { .. })), "{code}");
    }
    assert_eq!(both("gone ?? lost"), Err(VariableIdentifierNotFound("lost".into())));
    assert_eq!(both("gone(1) ?? 2"), Err(FunctionIdentifierNotFound("gone".into())));
    assert!(matches!(both("1 / 0 ?? 2"), Err(DivisionError { .. })));
    for (code, actual) in [("1 in \"1\"", [ValueType::Int, ValueType::String]), ("1.5 in 2", [ValueType::Float, ValueType::Int])] {
        assert_eq!(both(code), Err(WrongTypeCombination { operator: Operator::In, actual: actual.into() }));
    }

    for (code, value) in [
        ("x ??= 1 + 1; x ??= never(); x", Value::Int(2)),
        ("x??=gone??3; x", Value::Int(3)),
        ("none ??= never(); none", Value::Empty),
        ("x ??= 1", Value::Empty),
        ("n ??= 1", Value::Empty),
        ("(n += 1; n) ?? 0; (n += 1; true) && (n += 1; bin) && (n += 1; true); n", Value::Int(7)),
        ("bin &&= (n = 5; true); n", Value::Int(5)),
    ] {
        assert_eq!(eval_with_context_mut(code, &mut record()), Ok(value), "{code}");
    }
    for code in ["x ??= 1", "n ??= 1"] {
        assert_eq!(eval_with_context(code, &record()), Err(ContextNotMutable), "{code}");
    }
    let tree = build_operator_tree("x ??= a in b ?? c").unwrap();
    assert_eq!(tree.iter_write_variable_identifiers().collect::<Vec<_>>(), ["x"]);
    assert_eq!(tree.iter_read_variable_identifiers().collect::<Vec<_>>(), ["a", "b", "c"]);
    let shown = [Operator::Coalesce, Operator::CoalesceAssign, Operator::In].map(|operator| operator.to_string());
    assert_eq!(shown, ["??", " ??= ", "in"]);
}
"""
run_rust("evalexpr", "2018", program)
for path in ["src/lib.rs", "README.md"]:
    text = re.sub(r"[ `\\]", "", html.unescape(read(path)))
    for row in ["|??|90|", "|??=|50|", "|in|80|"]:
        assert row in text, (path, row)
