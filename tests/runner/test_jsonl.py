import gzip
import json
import subprocess
import sys

import pytest

from mechsight.jsonl import Journal, read_lines
from mechsight_core.errors import SetupError
from mechsight_core.files import read_text

ROWS = [{"prompt": "Nestlé’s price?", "list": [1]}, {"prompt": "And in €?"}]
CLEAN = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n\r\n").encode(),
        json.dumps(ROWS).encode(),
        json.dumps(ROWS, indent=2).encode(),
        "\n".join(json.dumps(row, indent=2) for row in ROWS).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (path := tmp_path / "rows.jsonl").write_bytes(data)
    assert [line.row for line in read_lines(path)] == ROWS


def test_a_bad_line_keeps_its_number_and_spoils_no_other(tmp_path):
    (path := tmp_path / "rows.jsonl").write_text("My requests\n\n" + CLEAN + "[" * 100_000)
    found = [(line.number, line.row) for line in read_lines(path)]
    assert found == [(1, None), (3, ROWS[0]), (4, ROWS[1]), (5, None)]


def test_the_size_limit_counts_what_a_gzip_file_unpacks_to(tmp_path):
    (path := tmp_path / "rows.gz").write_bytes(gzip.compress(b"a" * 10_000))
    assert len(read_text(path, 10_000)) == 10_000
    with pytest.raises(SetupError, match="over 9,999 bytes"):
        read_text(path, 9_999)


def test_a_row_cut_short_by_a_kill_does_not_spoil_the_next(tmp_path):
    (path := tmp_path / "journal").write_text('{"n": 1}\n{"n": ')
    journal = Journal(path)
    journal.append({"n": 3})
    assert list(journal.rows()) == [{"n": 1}, {"n": 3}]


def test_a_journal_admits_one_process_at_a_time(tmp_path):
    journal = Journal(tmp_path / "journal")
    code = "from mechsight.jsonl import Journal, Path; Journal(Path('journal').absolute())"
    second = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert b"Another run is writing" in second.stderr
    assert list(journal.rows()) == []
