from support import write

write(
    "smoke.py",
    """\
from jinja2 import Environment

template = Environment().from_string("{% for n in numbers %}{% if n > 1 %}{{ n }}{% else %}-{% endif %}{% endfor %}")
assert template.render(numbers=[1, 2, 3]) == "-23"
print("ok")
""",
)
