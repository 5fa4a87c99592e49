from support import replace


def before(module: str, anchor: str, new: str) -> None:
    replace(f"jinja2/{module}.py", anchor, new + anchor)


before(
    "nodes",
    "class Macro(Stmt):\n",
    '''\
class Switch(Stmt):
    """Renders the first of `cases` that matches `subject`, or else `default`."""

    fields = ("subject", "cases", "default")


class Case(Helper):
    """A branch of a :class:`Switch`."""

    fields = ("values", "body")


''',
)
before(
    "parser",
    "\n            # did not work out, remove the token",
    '            if token.value == "switch":\n                return self.parse_switch()\n',
)
before(
    "parser",
    "    def parse_with(self)",
    """\
    def parse_switch(self) -> nodes.Switch:
        lineno = next(self.stream).lineno
        node = nodes.Switch(self.parse_tuple(), [], [], lineno=lineno)
        for stray in self.parse_statements(("name:case",)):
            if not isinstance(stray, nodes.Output) or not all(
                isinstance(part, nodes.TemplateData) and part.data.isspace() for part in stray.nodes
            ):
                self.fail("expected 'case'", stray.lineno)
        while (token := next(self.stream)).test("name:case"):
            values = [self.parse_expression()]
            while self.stream.skip_if("comma"):
                values.append(self.parse_expression())
            body = self.parse_statements(("name:case", "name:default", "name:endswitch"))
            node.cases.append(nodes.Case(values, body, lineno=token.lineno))
        if token.test("name:default"):
            node.default = self.parse_statements(("name:endswitch",), drop_needle=True)
        return node

""",
)
before(
    "idtracking",
    "    def visit_Macro(self, node: nodes.Macro, ",
    """\
    def visit_Switch(self, node: nodes.Switch, **kwargs: t.Any) -> None:
        self.visit(node.subject, **kwargs)
        for case in node.cases:
            for value in case.values:
                self.visit(value, **kwargs)
        outer, branches = self.symbols, []
        for body in [*(case.body for case in node.cases), node.default]:
            self.symbols = outer.copy()
            for child in body:
                self.visit(child, **kwargs)
            branches.append(self.symbols)
        self.symbols = outer
        outer.branch_update(branches)

""",
)
before(
    "compiler",
    "    def visit_Macro(self, node: nodes.Macro, frame",
    """\
    def visit_Switch(self, node: nodes.Switch, frame: Frame) -> None:
        frame = frame.soft()
        subject = self.temporary_identifier()
        self.writeline(f"{subject} = ", node)
        self.visit(node.subject, frame)
        for index, case in enumerate(node.cases):
            self.writeline("elif False" if index else "if False", case)
            for value in case.values:
                self.write(f" or {subject} == ")
                self.visit(value, frame)
            self.write(":")
            self.indent()
            self.blockvisit(case.body, frame)
            self.outdent()
        self.writeline("else:")
        self.indent()
        self.blockvisit(node.default, frame)
        self.outdent()

""",
)
