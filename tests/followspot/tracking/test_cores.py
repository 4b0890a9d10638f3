import math

import pytest

from followspot.tracking import cores


@pytest.mark.parametrize(
    ("membership", "files", "limit"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 1.5),
        ("0::/", {"cpu.max": "max 100000"}, math.inf),
        ("0::/a/b", {"a/cpu.max": "200000 100000", "a/b/cpu.max": "max 100000"}, 2),
        ("4:cpu,cpuacct:/x", {"cpu/cpu.cfs_quota_us": "50\n", "cpu/cpu.cfs_period_us": "100"}, 0.5),
        ("4:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, math.inf),
    ],
)
def test_a_containers_limit_is_read(tmp_path, membership, files, limit):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert cores.cpu_limit(tmp_path, tmp_path / "membership") == limit


@pytest.mark.parametrize(("limit", "count"), [(0.5, 1), (2.5, 3), (math.inf, 64)])
def test_the_limit_caps_the_cores(monkeypatch, limit, count):
    monkeypatch.setattr(cores.os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(cores, "cpu_limit", lambda: limit)
    assert cores.available_cores() == count
