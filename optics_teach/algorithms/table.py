"""A DataFrame that a learner can read. Imported on use, because pandas is slow to load."""

from html import escape
from typing import Any

import pandas as pd

from .formatting import number


class Table(pd.DataFrame):
    """Holds exact numbers, and shows them rounded, with ∞ and "undefined" spelled out."""

    @property
    def _constructor(self) -> type["Table"]:
        return Table

    def titled(self, title: str) -> "Table":
        self.attrs["title"] = title
        return self

    def _style(self) -> dict[str, Any]:
        return {"na_rep": "undefined", "float_format": number, "max_rows": 60}

    def __repr__(self) -> str:
        return f"{self.attrs.get('title', '')}\n{self.to_string(**self._style())}".lstrip("\n")

    def _repr_html_(self) -> str:
        # The classes keep MathJax from reading a name such as $x$ as a formula.
        title, table = escape(self.attrs.get("title", "")), self.to_html(border=0, **self._style())
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{title}</p>{table}</div>'
