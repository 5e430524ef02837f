"""The exercises of lesson 9."""

from .checking import Exercise
from .judges import a_choice, a_number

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
