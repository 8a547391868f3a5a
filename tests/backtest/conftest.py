import pytest

from support.bench import serve_bench


@pytest.fixture
def bench(tmp_path, capsys):
    with serve_bench(tmp_path, capsys) as bench:
        yield bench
