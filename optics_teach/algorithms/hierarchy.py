"""Every valley of a plot, and a choice among them that can be changed."""

from .run import Ordering
from .tree import Sizes, Span, Tree, Valley, all_valleys, best_below, choose, from_the_bottom, trim


class Hierarchy:
    """`valleys` each come after those inside them. `chosen` starts as the valleys that last, and
    gives what is left of each without its far outliers."""

    def __init__(self, run: Ordering, min_size: int | None) -> None:
        self.run, self.sizes = run, Sizes(run, min_size)
        roots = all_valleys(run, self.sizes)
        self.valleys, self.below = from_the_bottom(roots), best_below(roots)
        self.parent = {child: valley for valley in self.valleys for child in valley.children}
        spare = all_valleys(run, self.sizes)  # choosing prunes and trims, so it gets a copy
        original = dict(zip(from_the_bottom(spare), self.valleys, strict=True))
        tree, self.lasting = choose(spare, run, self.sizes), dict[Valley, Span]()
        leaves = set(tree.leaves)
        for valley, span in zip(tree.valleys, tree.spans, strict=True):
            if span in leaves:
                self.lasting[original[valley]] = span
        self.chosen = dict(self.lasting)

    def in_order(self) -> list[Valley]:
        """The chosen valleys, by their clusters' numbers."""
        return sorted(self.chosen, key=lambda valley: valley.first)

    def tree(self) -> Tree:
        leaves = [Valley(*self.chosen[v], v.wall, v.stability) for v in self.in_order()]
        return Tree(self.run, leaves, self.sizes.given)

    def toggle(self, valley: Valley) -> None:
        """Drop a chosen valley, or choose another. It replaces any that are inside it, and one
        that is around it breaks up as little as it can."""
        if self.chosen.pop(valley, None):
            return
        for inner in from_the_bottom([valley]):
            self.chosen.pop(inner, None)
        path, beside = valley, []
        while path in self.parent and path not in self.chosen:
            beside += [child for child in self.parent[path].children if child is not path]
            path = self.parent[path]
        for new in [valley, *beside] if self.chosen.pop(path, None) else [valley]:
            alone = Valley(new.first, new.last)
            trim(alone, self.run.reachability_list, self.sizes.longest_outliers(alone))
            self.chosen[new] = alone.first, alone.last
