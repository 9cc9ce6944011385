"""Each job's rows on disk, with the machine that measured them, so jobs can be rerun singly."""

import json
import os
import platform
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path

import numpy as np

from scripts.bench.job import Row

_PACKAGES = ("numpy", "scikit-learn", "scikit-learn-intelex")


@dataclass(frozen=True)
class Results:
    machine: str
    rows: list[Row]


def this_machine() -> str:
    processor, description = platform.processor() or platform.machine(), Path("/proc/cpuinfo")
    for line in description.read_text().splitlines() if description.exists() else ():
        if line.startswith("model name"):
            processor = line.partition(":")[2].strip()
    present = {found.name.replace("_", "-"): found.version for found in metadata.distributions()}
    versions = [f"{name} {present[name]}" for name in _PACKAGES if name in present]
    software = ", ".join([platform.system(), f"Python {platform.python_version()}", *versions])
    # NumPy's `exp` is several times quicker with the widest vectors, and LIBSVM's is not.
    vectors = np.show_config("dicts")["SIMD Extensions"].get("found", ["baseline"])[-1]
    return f"{os.cpu_count()} cores of {processor} (NumPy's {vectors} code); {software}"


def save(folder: Path, job: str, rows: list[Row]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # One row a line keeps a rerun's diff readable.
    lines = [{"machine": this_machine()}, *map(asdict, rows)]
    text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    (folder / f"{job}.jsonl").write_text(text, encoding="utf-8")


def read(folder: Path, job: str) -> Results | None:
    path = folder / f"{job}.jsonl"
    if not path.exists():
        return None
    heading, *rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return Results(heading["machine"], [Row(**row) for row in rows])
