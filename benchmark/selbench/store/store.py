"""The store: one small file a record, named by its key and put in place by one rename.

No file is ever changed, and equal keys mean equal results. So writers need no lock, and two
stores merge by copying one over the other.
"""

import gzip
import json
import os
import platform
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from selbench.api.errors import StoreError, UserError
from selbench.api.predictions import Predictions
from selbench.pipeline.records import Fold, Search, Trace
from selbench.plan.manifest import Manifest
from selbench.plan.versions import digest
from selbench.store import codec

T = TypeVar("T")

FORMAT = 2
_MARKER = "selbench-store.json"
_SUFFIX = ".jsonl.gz"


class Store:
    """Results under `root`, or in memory if that is None. A damaged record reads as missing."""

    def __init__(self, root: Path | None) -> None:
        self.root = root
        self._memory: dict[str, bytes] = {}
        self._marked = False
        if root is not None and root.exists() and not root.is_dir():
            raise UserError(f"store must be a folder, and {root} is a file")
        with suppress(OSError, json.JSONDecodeError, UnicodeError, KeyError, TypeError):
            found = json.loads(self._read(_MARKER))["format"]
            self._check_format(found)
            self._marked = found == FORMAT

    def mark(self) -> None:
        """Note the format in the store, which also shows early whether it can be written to."""
        try:
            if not self._marked:
                self._write(_MARKER, json.dumps({"format": FORMAT}).encode())
        except StoreError as error:
            raise UserError(str(error)) from error

    def add_manifest(self, manifest: Manifest) -> None:
        data = codec.to_json(manifest)
        key = digest(data)
        if self._get("experiments", key, codec.manifest_from) is None:
            self._put("experiments", key, data)

    def add_search(self, key: str, search: Search, trace: Trace) -> None:
        self._put("selections", key, codec.to_json(search), codec.trace_json(trace))

    def add_fold(self, key: str, selection: str, fold: Fold, predictions: Predictions) -> None:
        bulk = codec.predictions_json(predictions) | {"selection": selection}
        self._put("folds", key, codec.to_json(fold), bulk)

    def manifests(self) -> Iterator[Manifest]:
        """Yield every experiment that was started, the oldest first."""
        paths = self.root.glob(f"experiments/*/*{_SUFFIX}") if self.root else ()
        for path in sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path)):
            if found := self._get("experiments", path.name.split(".")[0], codec.manifest_from):
                yield found

    def search(self, key: str) -> Search | None:
        return self._get("selections", key, codec.search_from)

    def fold(self, key: str) -> Fold | None:
        return self._get("folds", key, codec.fold_from)

    def predictions(self, fold_key: str) -> Predictions | None:
        return self._get("folds", fold_key, codec.predictions_from, bulk=True)

    def trace(self, fold_key: str) -> Trace | None:
        key = self._get("folds", fold_key, lambda data: str(data["selection"]), bulk=True)
        return None if key is None else self._get("selections", key, codec.trace_from, bulk=True)

    def log(self, text: str) -> None:
        """Append to the log. Losing a line of it must not end a run."""
        if self.root is not None:
            with suppress(OSError), (self.root / "selbench.log").open("a", encoding="utf-8") as log:
                log.write(f"{_now()} [{os.getpid()}] {text}\n")

    def _check_format(self, found: int) -> None:
        if found > FORMAT:
            raise UserError(
                f"the store {self.root} was written by a newer selbench (format {found}; this one "
                f"reads up to {FORMAT}); upgrade selbench, or give another store=DIR"
            )

    def _get(
        self, kind: str, key: str, parse: Callable[[codec.Json], T], *, bulk: bool = False
    ) -> T | None:
        try:
            # The gzip checksum catches a file that was cut short or altered.
            lines = zlib.decompress(self._read(_name(kind, key)), wbits=31).split(b"\n")
            head = json.loads(lines[0])
            self._check_format(head["format"])
            if head["key"] != key:
                return None
            return parse(json.loads(lines[1]) if bulk else head["record"])
        except UserError:
            raise
        except (OSError, zlib.error, ValueError, LookupError, TypeError):
            return None

    def _put(self, kind: str, key: str, record: Any, bulk: codec.Json | None = None) -> None:
        written = {"at": _now(), "python": platform.python_version(), "system": platform.system()}
        head = {"format": FORMAT, "key": key, "written": written, "record": record}
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in (head, bulk))
        self._write(_name(kind, key), gzip.compress(text.encode(), compresslevel=1, mtime=0))

    def _read(self, name: str) -> bytes:
        return self._memory[name] if self.root is None else (self.root / name).read_bytes()

    def _write(self, name: str, content: bytes) -> None:
        if self.root is None:
            self._memory[name] = content
            return
        path = self.root / name
        # A random name, not the process id: writers may be on different machines.
        partial = path.with_name(f".{uuid.uuid4().hex}.part")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(content)
            partial.replace(path)
        except OSError as error:
            raise StoreError(
                f"cannot write to the store {self.root}: {error.strerror}. Nothing in it is lost; "
                "mend that or give another store=DIR, then run the same command again"
            ) from error
        finally:
            with suppress(OSError):
                partial.unlink()


def _name(kind: str, key: str) -> str:
    return f"{kind}/{key[:2]}/{key}{_SUFFIX}"


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
