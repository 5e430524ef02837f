"""`make bench`, or `python -m tests.benchmarks widgets` for one part. It prints Markdown."""

import os
import sys
from importlib import import_module

os.environ["TQDM_DISABLE"] = "1"
for part in sys.argv[1:] or ["algorithms", "quality", "functions", "widgets", "web"]:
    import_module(f"{__package__}.{part}").main()
