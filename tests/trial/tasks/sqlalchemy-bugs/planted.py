"""Each bug: its file, the right text and the wrong one."""

BUGS = [
    (
        "sqlalchemy/sql/selectable.py",
        '("isouter", InternalTraversal.dp_boolean),\n        ("full", ',
        '("full", ',
    ),
    (
        "sqlalchemy/orm/session.py",
        "parent._dirty.update(self._dirty)",
        "parent._dirty.update(self._new)",
    ),
    (
        "sqlalchemy/orm/context.py",
        'or kwargs.get("offset_clause") is not None\n            or kwargs.get("distinct", ',
        'or kwargs.get("offset") is not None\n            or kwargs.get("distinct", ',
    ),
]
