"""No kill loses an acknowledged decision or damages a file. KILLS sets how many there are."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

from phototagger import Library
from phototagger.demo.scenes import write_scenes
from phototagger.media.decode import decode
from phototagger.media.metadata.keywords import read_keywords

SECONDS = {"importing": 3.0, "training": 0.4, "tagging": 0.3, "writing": 0.25}


def test_kills_at_random_moments(tmp_path):
    photos = write_scenes(tmp_path / "photos", 24, width=150)
    write_scenes(tmp_path / "more", 60, seed=1, width=150)
    pictures = {path: decode(path).fingerprint for path in photos}
    with Library.open(tmp_path / "library") as library:
        library.import_photos(tmp_path / "photos", descriptor="classic")
    acknowledged = set()
    for seed in range(int(os.environ.get("KILLS", 4))):
        work = [*SECONDS][seed % 4]
        command = [sys.executable, Path(__file__).with_name("victim.py"), tmp_path, work, str(seed)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as victim:
            lines = [*iter(lambda: victim.stdout.readline() or sys.exit("It ended."), "begun -\n")]
            time.sleep(random.Random(seed).uniform(0, SECONDS[work]))
            assert victim.poll() is None
            victim.kill()
            lines += victim.stdout.readlines()
        acknowledged |= {tuple(line.split()) for line in lines if line.endswith(".jpg\n")}
        with Library.open(tmp_path / "library") as library:
            stored = {(tag, photo.path.name) for photo in library.photos() for tag in photo.tags}
            assert acknowledged <= stored
        assert {path: decode(path).fingerprint for path in photos} == pictures
        assert all(read_keywords(sidecar) for sidecar in tmp_path.glob("photos/*.xmp"))
    with Library.open(tmp_path / "library") as library:
        assert library.check().failed == []
        assert "failed" not in {line.status for line in library.write()}
