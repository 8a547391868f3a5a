"""Text files as users save them."""

import gzip
import zlib
from contextlib import suppress
from pathlib import Path

from mechsight_core.errors import SetupError

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]  # what editors and spreadsheets write


def read_text(path: Path, most_bytes: int) -> str:
    """Messages name the file but not its folder, since they may be delivered."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise SetupError(f"{path.name} is not a whole gzip file. Copy it again.") from None
    except OSError as error:
        raise SetupError(f"Cannot read {path.name}: {error.strerror}. Check the file.") from None
    if len(data) > most_bytes:
        raise SetupError(f"{path.name} is over {most_bytes:,} bytes. Split or shorten it.")
    if b"\0" not in data:  # as it is in UTF-16
        with suppress(UnicodeDecodeError):  # a guess may take a short file's € for three letters
            return data.decode("utf-8-sig")
    from charset_normalizer import from_bytes

    text = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    if text is None:
        raise SetupError(f"{path.name} is not text. Save it as UTF-8.")
    return str(text)
