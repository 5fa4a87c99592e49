from support import replace


def after(anchor: str, new: str) -> None:
    replace("click/core.py", anchor, anchor + new)


def before(anchor: str, new: str) -> None:
    replace("click/core.py", anchor, new + anchor)


before("    :param is_eager:", "    :param deprecated: warn when it is used; a string gives the reason.\n")
before("    ) -> None:\n        self.name: t.Optional[str]\n", "        deprecated: t.Union[bool, str] = False,\n")
after(
    "        self.envvar = envvar\n",
    """\
        self.deprecated = deprecated
        if deprecated and required:
            raise ValueError("A deprecated parameter cannot be required.")
""",
)
after('            "envvar": self.envvar,\n', '            "deprecated": self.deprecated,\n')
after(
    "            ctx.set_parameter_source(self.name, source)  # type: ignore\n",
    """\
            given = source in (ParameterSource.COMMANDLINE, ParameterSource.ENVIRONMENT) and value not in (None, ())
            if self.deprecated and given and not ctx.resilient_parsing:
                reason = f" {self.deprecated}" if isinstance(self.deprecated, str) else ""
                what = f"{self.param_type_name} {self.human_readable_name!r}"
                echo(f"DeprecationWarning: The {what} is deprecated.{reason}", err=True)
""",
)
after(
    "        self.prompt = prompt_text\n",
    '        if self.deprecated and prompt:\n            raise ValueError("A deprecated option cannot prompt.")\n',
)
after(
    '            extra.append(_("required"))\n',
    """\
        if self.deprecated:
            extra.append("deprecated" if self.deprecated is True else f"deprecated: {self.deprecated}")
""",
)
before("        if not self.required:\n            var =", '        if self.deprecated:\n            var += "!"\n')
after("                    or param.hidden\n", "                    or param.deprecated\n")
