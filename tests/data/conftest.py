import pytest

import optics_teach as ot


@pytest.fixture
def load(tmp_path):
    def load(content, *arguments, name="points.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return ot.load_points(tmp_path / name, *arguments, **options)

    return load
