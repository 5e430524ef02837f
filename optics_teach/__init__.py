"""Learn DBSCAN and OPTICS by stepping through them.

>>> import optics_teach as ot
>>> ot.optics(ot.datasets.ten_points(), eps=3, min_pts=2, count_self=False).ordering.tolist()
[0, 1, 2, 3, 4, 5, 6, 7, 9, 8]
"""

import lazy_loader

# Each name in __init__.pyi loads on first use, so that nobody waits for a library they do not need.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
