"""The exercises of lesson 9."""

from .checking import Exercise
from .judges import InParts, a_choice, a_number, any_of

units = Exercise(
    "How far apart are penguins of (15 mm, 4000 g) and (20 mm, 4200 g), without standardising?",
    a_number(
        (5**2 + 200**2) ** 0.5,
        {
            205: "That is the Manhattan distance. Use the Euclidean one.",
            200: "Very nearly, which is the point. Give it to two decimals.",
        },
        "Square the two differences, add them, and take the square root.",
    ),
    clue="The differences are 5 and 200.",
    answer=200.06,
    why="The bills differ by 5 mm, most of their whole range, and that adds only 0.06 to the 200.",
)

parameter = Exercise(
    "Which parameter of scikit-learn's OPTICS is the ε of this course?",
    a_choice(
        {
            "eps": 'Its eps is the cut, and is ignored unless cluster_method="dbscan".',
            "max_eps": None,
            "xi": "That is the steepness that a valley's wall must have.",
            "min_samples": "That is MinPts, counting the point itself.",
        }
    ),
    clue="The ε of this course limits how far OPTICS looks for neighbours.",
    answer="max_eps",
    why="max_eps bounds the search, as our ε does. What scikit-learn calls eps is our cut.",
)

verdict = Exercise(
    "From these clusters alone, how many kinds of penguin would you report?",
    a_choice(
        {
            "exactly two": "Two groups are sure. But can you rule out that one of them is a mix?",
            "at least two": None,
            "exactly three": "The third hangs on a shallow hollow, and barely survives.",
        }
    ),
    clue="Which groups does the plot show beyond doubt, and what can it not rule out?",
    answer="at least two",
    why="Two groups are beyond doubt, and the hollow is worth a look. No clustering can show "
    "that a group is only one kind.",
)

_CAUSES = {
    "units": "Mixed units show as flat steps, or as clusters that slice along one column.",
    "eps": "Too small an ε shows as many undefined bars.",
    "MinPts": "The wrong MinPts shows as a ragged floor, or as small valleys that are filled in.",
    "cut": "A single cut fails where floors differ, though the plot shows every valley.",
}


_FAULTS = ["MinPts", "cut", "units", "eps"]
diagnose = InParts(
    "What would you look at first? (a) A tight group of 12 points has no valley at MinPts = 30. "
    "(b) The plot shows a deep valley and a shallow one, but the shallow one is labelled noise. "
    "(c) Customers by age and income fall into bands of income. (d) Half the bars are undefined.",
    [any_of(_CAUSES, cause) for cause in _FAULTS],
    clue="Each of the four is the answer once.",
    answer=_FAULTS,
    why="Twelve points cannot make a crowd of 30; the cut is under the shallow floor; incomes in "
    "the thousands swamp ages; and an undefined bar means that no offer came from within ε.",
)
