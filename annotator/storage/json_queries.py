"""Queries on the items of a list in a JSON column, which Django's lookups cannot make."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import BooleanField, F, Func, TextField

Path = tuple[str, ...]
Sql = tuple[str, tuple[Any, ...]]
# In a PostgreSQL path: the item that is being tested.
_ITEM = "@"


class Within(NamedTuple):
    """The value at a path is one of some texts or, without any, a number from `least` to `most`."""

    path: Path
    texts: Sequence[str] = ()
    least: float | None = None
    most: float | None = None

    @property
    def bounds(self) -> list[tuple[str, float]]:
        return [(sign, it) for sign, it in ((">=", self.least), ("<=", self.most)) if it is not None]


class Holds(Func):
    """Whether the column passes all the tests or, with `in_list`, one item of the list at that path does."""

    output_field = BooleanField()

    def __init__(self, column: str, tests: Sequence[Within], in_list: Path | None = None) -> None:
        super().__init__(F(column))
        self._tests, self._in_list = tests, in_list

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Sql:
        column, _params = compiler.compile(self.get_source_expressions()[0])
        value = f"json_extract({column if self._in_list is None else 'item.value'}, %s)"
        parts: list[Sql] = []
        for test in self._tests:
            path = _steps("$", test.path)
            among = f"IN ({', '.join(['%s'] * len(test.texts))})"
            if not test.path:
                parts.append((f"item.value {among}", (*test.texts,)))
            elif test.texts:
                parts.append((f"{value} {among}", (path, *test.texts)))
            else:
                parts += [(f"CAST({value} AS REAL) {sign} %s", (path, bound)) for sign, bound in test.bounds]
                # A word would be cast to 0.
                parts.append((f"{value} GLOB '[-0-9]*'", (path,)))
        where, params = " AND ".join(sql for sql, _ in parts), tuple(it for _, own in parts for it in own)
        if self._in_list is None:
            return f"({where})", params
        # SQLite keeps JSON as text, and a look for the words spares it the parsing of most rows.
        words = [json.dumps(test.texts[0]) for test in self._tests if len(test.texts) == 1]
        looks = f"instr({column}, %s) AND " * len(words)
        items = f"SELECT 1 FROM json_each({column}, %s) item WHERE {where}"
        return f"({looks}EXISTS ({items}))", (*words, _steps("$", self._in_list), *params)

    def as_postgresql(self, compiler: Any, connection: Any, **_: Any) -> Sql:
        column, _params = compiler.compile(self.get_source_expressions()[0])
        parts = []
        for test in self._tests:
            value = _steps(_ITEM, test.path)
            if test.texts:
                parts.append(_among(test))
            else:
                bounds = [f"{value}.double() {sign} {bound:f}" for sign, bound in test.bounds]
                parts += bounds or [f"exists({value}.double())"]
        start = "$" if self._in_list is None else f"{_steps('$', self._in_list)}[*]"
        return f"jsonb_path_exists({column}, %s::jsonpath)", (f"{start} ? ({' && '.join(parts)})",)


class Picked(Func):
    """As the text of a JSON list: one field of each item that passes a test, in the list at `in_list`."""

    output_field = TextField()

    def __init__(self, column: str, in_list: Path, test: Within, field: str) -> None:
        super().__init__(F(column))
        self._in_list, self._test, self._field = in_list, test, field

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Sql:
        column, _params = compiler.compile(self.get_source_expressions()[0])
        among = ", ".join(["%s"] * len(self._test.texts))
        sql = (
            f"(SELECT json_group_array(json_extract(value, %s)) FROM json_each({column}, %s) "
            f"WHERE json_extract(value, %s) IN ({among}))"
        )
        paths = (_steps("$", it) for it in ((self._field,), self._in_list, self._test.path))
        return sql, (*paths, *self._test.texts)

    def as_postgresql(self, compiler: Any, connection: Any, **_: Any) -> Sql:
        column, _params = compiler.compile(self.get_source_expressions()[0])
        path = _steps(f"{_steps('$', self._in_list)}[*] ? {_among(self._test)}", (self._field,))
        return f"jsonb_path_query_array({column}, %s::jsonpath)::text", (path,)


class OneOf(Func):
    """Whether a column is among some whole numbers. They go as one parameter, so there may be a million."""

    output_field = BooleanField()

    def __init__(self, column: str, numbers: list[int]) -> None:
        super().__init__(F(column))
        self._listed = json.dumps(numbers)

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Sql:
        column, _params = compiler.compile(self.get_source_expressions()[0])
        # The plus keeps SQLite from going through the list again for each row of an index.
        return f"(+{column} IN (SELECT value FROM json_each(%s)))", (self._listed,)

    def as_postgresql(self, compiler: Any, connection: Any, **_: Any) -> Sql:
        column, _params = compiler.compile(self.get_source_expressions()[0])
        return f"({column} = ANY(%s::bigint[]))", (f"{{{self._listed[1:-1]}}}",)


def _among(test: Within) -> str:
    return f"({' || '.join(f'{_steps(_ITEM, test.path)} == {json.dumps(text)}' for text in test.texts)})"


def _steps(start: str, path: Path) -> str:
    return ".".join([start, *map(json.dumps, path)])
