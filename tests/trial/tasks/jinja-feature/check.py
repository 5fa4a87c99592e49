from jinja2 import DictLoader, Environment, TemplateRuntimeError, TemplateSyntaxError, meta, nodes
from jinja2.ext import Extension
from jinja2.parser import Parser


def template(short: str) -> str:
    return short.replace("<", "{% ").replace(">", " %}")


def raises(error: type[Exception], short: str) -> bool:
    try:
        Environment().from_string(template(short)).render()
    except error:
        return True
    return False


PLAIN = "<switch x>\n {# why #} <case 1, y + 1>a<case (3, 4)>b<case 1>c<case none><default>d<endswitch>."
SETS = "<switch x><case 1><set v = 'a'><case 2><set v = 'b'><case 3><endswitch>{{ v }}"
NESTED = "<switch x><case 1><switch y><case 1>a<default>b<endswitch>c<case 2>d<endswitch>"
loader = DictLoader({"base": template("[<block b><endblock>]"), "sets": template(SETS)})

for is_async in [False, True]:
    environment = Environment(loader=loader, enable_async=is_async, extensions=["jinja2.ext.loopcontrols"])
    for short, subjects, expected in [
        (PLAIN, [1, 1.0, 3, (3, 4), None, 4], ["a.", "a.", "a.", "b.", ".", "d."]),
        (NESTED, [1, 2, 3], ["bc", "d", ""]),
        (SETS, [1, 2, 3, 4], ["a", "b", "given", "given"]),
        ("<switch x><case 1><set v = 1><case 2><set v = 2><endswitch>{{ v }}", [2, 3], ["2", "given"]),
        ("<switch x><case 1><default><set v = 0><endswitch>{{ v }}", [1, 2], ["given", "0"]),
        (f"<set v = 'o'><for x in [1, 3, 2, 4]>{SETS}<endfor>{{{{ v }}}}", [0], ["aoboo"]),
        ("<from 'sets' import v with context>{{ v }}", [1, 2], ["a", "b"]),
        ("<for n in x><switch loop.index><case 3><break><default>{{ n }}<endswitch><endfor>", ["abcd"], ["ab"]),
        ("<macro m(n)><switch n><case y>a<default>b<endswitch><endmacro>{{ m(x) }}", [2, 3], ["a", "b"]),
        ("<switch x><case 1><extends 'base'><endswitch>-<block b>b<endblock>", [1, 2], ["[b]", "-b"]),
        ("<switch x><case 1>a<case 2>{{ x|unknown }}<default>{{ x|unknown }}<endswitch>", [1], ["a"]),
    ]:
        compiled = environment.from_string(template(short))
        assert [compiled.render(x=x, y=2, v="given") for x in subjects] == expected, short

    seen: list[int] = []
    lazy = template("<switch f(3)><case f(1), f(2)>a<case f(3), f(4)>b<case f(5)>c<endswitch>")
    assert environment.from_string(lazy).render(f=lambda n, seen=seen: seen.append(n) or n) == "b"
    assert seen == [3, 1, 2, 3], seen

assert raises(TemplateRuntimeError, "<switch 1><case 1>{{ 1|unknown }}<endswitch>")
for inside in ["", "<default>", "a<case 1>", "{{ 1 }}<case 1>", "<set a = 1><case 1>", "<case>"]:
    assert raises(TemplateSyntaxError, f"<switch 1>{inside}<endswitch>"), inside
for rest in ["", "<default><case 2><endswitch>", "<default><default><endswitch>"]:
    assert raises(TemplateSyntaxError, f"<switch 1><case 1>{rest}"), rest

tree = Environment().parse(template("<switch a>\n<case b, 2>{{ c }}\n<case 3><include 'x'><default>{{ d }}<endswitch>"))
assert meta.find_undeclared_variables(tree) == set("abcd")
assert list(meta.find_referenced_templates(tree)) == ["x"]
switch = tree.find(nodes.Switch)
assert (switch.subject.name, len(switch.default)) == ("a", 1)
cases = [(type(case), case.lineno, len(case.values), type(case.body[0])) for case in switch.cases]
assert cases == [(nodes.Case, 2, 2, nodes.Output), (nodes.Case, 3, 1, nodes.Include)]
assert Environment().parse(template(NESTED)).find(nodes.Switch).default == []


class Own(Extension):
    tags = frozenset(["switch"])

    def parse(self, parser: Parser) -> nodes.Node:
        return nodes.Output([nodes.Const("own")], lineno=next(parser.stream).lineno)


assert Environment(extensions=[Own]).from_string(template("<switch>")).render() == "own"
