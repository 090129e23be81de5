"""Writes made-up recordings in place of a reader's own.

usage: stand_ins.py NAME..., where each is a key of FILES.
"""

import math
import struct
import sys
from pathlib import Path

HEART_RATES = range(90, 150, 3)  # one a second


def fit() -> bytes:
    """With no size in its header, as a watch leaves it before the end, it needs no checksum."""
    record_of_time_and_heart_rate = bytes([0x40, 0, 0, 20, 0, 2, 253, 4, 0x86, 3, 1, 2])
    records = (struct.pack("<BIB", 0, 10**9 + second, rate) for second, rate in enumerate(HEART_RATES))
    return b"\x0c\x20" + bytes(6) + b".FIT" + record_of_time_and_heart_rate + b"".join(records)


def tcx() -> bytes:
    points = "".join(
        f"<Trackpoint><Time>2024-01-17T08:00:{second:02}Z</Time>"
        f"<HeartRateBpm><Value>{rate}</Value></HeartRateBpm></Trackpoint>"
        for second, rate in enumerate(HEART_RATES)
    )
    activity = f'<Activity Sport="Biking"><Track>{points}</Track></Activity>'
    return f"<TrainingCenterDatabase>{activity}</TrainingCenterDatabase>".encode()


def table(header: str, rows) -> bytes:
    return (header + "".join("\t".join(map(str, row)) + "\n" for row in rows)).encode()


def walk() -> bytes:
    header = "Time (s)\t" + "\t".join(f"Acceleration {axis} (m/s^2)" for axis in "xyz") + "\n"
    return table(header, ((i / 50, 0.1, 0.2, 9.8 + 3 * math.sin(i / 4)) for i in range(500)))


def ecg(seconds: int, leads: int) -> bytes:
    return table("", ([int(i % 200 == 0)] * leads for i in range(250 * seconds)))


def breathing() -> bytes:
    device = '{"0": {"sensor": ["RAW"], "column": ["nSeq", "A4"], "label": ["A4"], "sampling rate": 100}}'
    header = f"# OpenSignals Text File Format\n# {device}\n# EndOfHeader\n"
    return table(header, ((i % 16, round(500 + 200 * math.sin(i / 64))) for i in range(3000)))


FILES = {
    "run.fit": fit,
    "ride.tcx": tcx,
    "Raw Data.csv": walk,
    "samples.txt": lambda: ecg(10, 1),
    "leads.txt": lambda: ecg(21 * 60, 2),
    "opensignals.txt": breathing,
}

for name in sys.argv[1:]:
    Path(name).write_bytes(FILES[name]())
