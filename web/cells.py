"""What each cell of a lesson becomes on the web, and the code that the live ones need."""

import ast
import re
from dataclasses import dataclass, field
from typing import Any

KINDS = {  # the first pattern that a cell's code matches decides
    "setup": r"\Aimport optics_teach.*(\s*(import |from |%).*)*\s*\Z",
    "editor": r"(?s)^def .*\.check\(|ex\.compare\(|ot\.homework\(",
    "problem": r"(?m)^(\w+) = ot\.problem\(.*\n\1\Z",
    "exercise": r"(?s)\.\.\..*\bex\.\w+\.check\(|\bex\.\w+\.check\(.*\.\.\.",
    "blank": r"(?s)\A\w+\.check\(.*\.\.\.",  # a problem has its boxes already
    "widget": r"ot\.\w+(Stepper|Explorer|Tour|Editor)\(",
}
LIVE = ("editor", "problem", "exercise", "widget")


@dataclass
class Cell:
    """`key` names what the learner does in a cell, so that it is found again in a later build."""

    kind: str
    source: str
    outputs: list[Any] = field(default_factory=list)
    key: str = ""
    tags: list[str] = field(default_factory=list)

    @property
    def is_offered(self) -> bool:
        """Whether the learner's own code may use this cell's names."""
        return "offered" in self.tags

    @property
    def statements(self) -> list[ast.stmt]:
        """An exercise is the object that checks it, since its answer comes from the page."""
        if self.kind == "exercise":
            return ast.parse(re.findall(r"\bex\.\w+", self.source)[-1]).body
        return [] if self.kind == "text" else ast.parse(re.sub(r"(?m)^%.*", "", self.source)).body


def for_the_web(markdown: str) -> str:
    """A lesson marks its words for Jupyter alone with <!--jupyter-->…<!--/jupyter-->, and those for
    the web alone with <!--web: …-->. Jupyter shows neither mark."""
    markdown = re.sub(r"(?s)<!--jupyter-->.*?<!--/jupyter-->", "", markdown)
    markdown = re.sub(r"(?s)<!--web: (.*?)-->", r"\1", markdown)
    markdown = re.sub(r"(?m)^.*Run ▸ Run All.*$", "", markdown)
    return re.sub(r"\]\((\w+)\.ipynb", r"](\1.html", markdown)


def read_cells(notebook: Any, lesson: str) -> list[Cell]:
    cells = []
    for cell in notebook.cells:
        tags, source = cell.metadata.get("tags", []), cell.source.strip()
        if "jupyter-only" in tags:
            continue
        if cell.cell_type == "markdown":
            cells.append(Cell("text", for_the_web(source)))
            continue
        kind = next((kind for kind, signs in KINDS.items() if re.search(signs, source)), "stored")
        if "own-file" in tags:
            kind = "file"
        elif kind == "stored" and "<Figure size" in str(cell.outputs):
            kind = "figure"
        named = re.findall(r"\bex\.(\w+)", source) or re.findall(r"(?m)^(\w+)\Z", source)
        name = named[-1] if named and kind in LIVE else f"cell{len(cells)}"
        cells.append(Cell(kind, source, cell.outputs, f"lesson{lesson}.{name}", tags))
    return cells


def needed_code(cells: list[Cell], kinds: tuple[str, ...]) -> list[str]:
    """For each cell, the statements that the cells of these kinds depend on, or hold themselves.

    So a page never runs a statement that only feeds a stored picture, and may need pandas.
    """
    needed: set[str] = set()
    code = []
    for cell in reversed(cells):
        kept = []
        for statement in reversed(cell.statements):
            is_offered = (cell.kind == "setup" or cell.is_offered) and "ax" not in _bound(statement)
            if cell.kind in kinds or is_offered or _bound(statement) & needed:
                names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
                needed -= _bound(statement)
                needed |= {name.id for name in names if isinstance(name.ctx, ast.Load)}
                kept.append(ast.unparse(statement))
        code.append("\n".join(reversed(kept)))
    return code[::-1]


def _bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).split(".")[0] for alias in statement.names}
    if isinstance(statement, ast.FunctionDef):
        return {statement.name}
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}
