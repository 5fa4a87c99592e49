from support import replace


def before(module: str, anchor: str, new: str) -> None:
    replace(f"src/{module}.rs", anchor, new + anchor)


NEW = {"Coalesce": ("??", 90), "CoalesceAssign": (" ??= ", 50), "In": ("in", 80)}
for name, (shown, precedence) in NEW.items():
    row = f"| {shown.strip()} | {precedence} | {name} |\n"
    before("lib", "//! | , | 40 |", f"//! {row}")
    replace("README.md", "| , | 40 |", f"{row}| , | 40 |")
    before("token/mod", "    Semicolon,\n", f"    {name},\n")
    before("token/mod", "            Token::Comma => false,\n", f"            Token::{name} => false,\n")
    before("token/display", "            Comma =>", f'            {name} => write!(f, "{shown.strip()}"),\n')
    before("operator/mod", "    /// An n-ary tuple", f"    /// The operator `{shown.strip()}`.\n    {name},\n")
    before("operator/mod", "            Tuple => 40,\n", f"            {name} => {precedence},\n")
    before("operator/mod", "            Tuple | Chain => None,\n", f"            {name} => Some(2),\n")
    before("operator/display", "            Tuple =>", f'            {name} => write!(f, "{shown}"),\n')
    before(
        "tree/mod", "            Token::Comma =>", f"            Token::{name} => Some(Node::new(Operator::{name})),\n"
    )

before("token/mod", "    /// An ampersand", "    /// A question mark character '?'.\n    QuestionMark,\n")
before("token/mod", "        '&' =>", "        '?' => PartialToken::QuestionMark,\n")
before("token/mod", "                | OrAssign\n", "                | CoalesceAssign\n")
before("token/display", "            Ampersand =>", '            QuestionMark => write!(f, "?"),\n')
before(
    "token/mod",
    "            PartialToken::Literal(literal) => {\n",
    """\
            PartialToken::QuestionMark => match (&second, &third) {
                (Some(PartialToken::QuestionMark), Some(PartialToken::Eq)) => {
                    cutoff = 3;
                    Some(Token::CoalesceAssign)
                },
                (Some(PartialToken::QuestionMark), _) => Some(Token::Coalesce),
                _ => return Err(EvalexprError::unmatched_partial_token(first, second)),
            },
            PartialToken::Literal(literal) if literal == "in" => {
                cutoff = 1;
                Some(Token::In)
            },
""",
)
before(
    "operator/mod",
    "            Tuple => Ok(",
    """\
            CoalesceAssign => Err(EvalexprError::ContextNotMutable),
            // The tree evaluates this one itself, unless an operand is missing.
            Coalesce => Err(EvalexprError::wrong_operator_argument_amount(arguments.len(), 2)),
            In => {
                expect_operator_argument_amount(arguments.len(), 2)?;
                match (&arguments[0], &arguments[1]) {
                    (a, Value::Tuple(b)) => Ok(b.contains(a).into()),
                    (Value::String(a), Value::String(b)) => Ok(b.contains(a.as_str()).into()),
                    (_, Value::Empty) => Ok(false.into()),
                    (a, b) => Err(EvalexprError::wrong_type_combination(In, vec![a.into(), b.into()])),
                }
            },
""",
)

before(
    "tree/mod",
    "    fn has_enough_children(",
    """\
    /// The result of an operator that may skip its right side, or `None` for any other.
    fn eval_lazily(&self, mut eval: impl FnMut(&Node) -> EvalexprResult<Value>) -> EvalexprResult<Option<Value>> {
        Ok(Some(match (self.operator(), self.children()) {
            (Operator::And, [a, b]) => (eval(a)?.as_boolean()? && eval(b)?.as_boolean()?).into(),
            (Operator::Or, [a, b]) => (eval(a)?.as_boolean()? || eval(b)?.as_boolean()?).into(),
            (Operator::Coalesce, [a, b]) => match eval(a) {
                Ok(Value::Empty) | Err(EvalexprError::VariableIdentifierNotFound(_)) => eval(b)?,
                result => result?,
            },
            _ => return Ok(None),
        }))
    }

""",
)
assignment = """\
        if let (Operator::CoalesceAssign, [target, value]) = (self.operator(), self.children()) {
            let target = target.eval_with_context_mut(context)?.as_string()?;
            if context.get_value(&target).is_none() {
                let value = value.eval_with_context_mut(context)?;
                context.set_value(target, value)?;
            }
            return Ok(Value::Empty);
        }
"""
for method, more in [("eval_with_context", ""), ("eval_with_context_mut", assignment)]:
    lazily = f"""\
        if let Some(value) = self.eval_lazily(|child| child.{method}(context))? {{
            return Ok(value);
        }}
"""
    loop = f"        for child in self.children() {{\n            arguments.push(child.{method}(context)"
    before("tree/mod", loop, lazily + more)
