"""Measure how well people are named and grouped, on a folder of labelled portraits.

    python scripts/measure_people.py DATA WORK

DATA has `tags.tsv`, with a line for each photo of a known person: its path, a tab and a tag under
People. Its other JPEGs are strangers. WORK keeps the libraries, for another run.
"""

import random
import shutil
import sys
from collections import Counter
from pathlib import Path

from PIL import Image

from phototagger import Library, State

Truth = dict[Path, set[str]]
_DRAWS = 5


def portraits(data: Path) -> Truth:
    rows = (line.split("\t") for line in (data / "tags.tsv").read_text("utf-8").splitlines())
    known = {data / path: {tag} - {""} for path, tag in rows}
    return {path: known.get(path, set()) for path in sorted(data.rglob("*.jpg"))}


def composed(truth: Truth, folder: Path) -> Truth:
    """Put every portrait once into a row of two to four different people."""
    rng, groups = random.Random(0), Truth()
    left = rng.sample([*truth], len(truth))
    folder.mkdir(parents=True, exist_ok=True)
    while left:
        size, row, tags = rng.randint(2, 4), list[Path](), set[str]()
        for path in left:
            if len(row) < size and not truth[path] & tags:
                row.append(path)
                tags |= truth[path]
        left = [path for path in left if path not in row]
        groups[target := folder / f"{len(groups):04}.jpg"] = tags
        if not target.exists():
            sheet = Image.new("RGB", (250 * len(row), 250))
            for at, path in enumerate(row):
                sheet.paste(Image.open(path).resize((250, 250)), (250 * at, 0))
            sheet.save(target, quality=92)
    return groups


def scanned(folder: Path, photos: Path) -> Path:
    with Library.open(folder) as library:
        library.turn_faces_on()
        library.import_photos(photos, descriptor="classic")
    return folder


def naming(folder: Path, truth: Truth, examples: int) -> str:
    """Tag whole photos until each person has so many, train, and score the names offered at 0.5."""
    total = Counter[str]()
    for draw in range(_DRAWS):
        rng, given = random.Random(draw), set[Path]()
        for person in sorted(set().union(*truth.values())):
            theirs = [path for path in truth if person in truth[path]]
            rng.shuffle(theirs)
            given.update(sorted(theirs, key=lambda path: path not in given)[:examples])
        shutil.rmtree(trial := folder.with_name("trial"), ignore_errors=True)
        with Library.open(shutil.copytree(folder, trial)) as library:
            library.decide([(tag, State.CONFIRMED, [p]) for p in sorted(given) for tag in truth[p]])
            library.train()
            for found in library.suggest(*(path for path in truth if path not in given)):
                total["wanted"] += len(truth[found.path])
                for each in found.suggestions:
                    for level in (level for level in (0.5, 0.9) if each.confidence >= level):
                        total[f"offered {level}"] += 1
                        total[f"right {level}"] += each.tag in truth[found.path]
    return "; ".join(
        f"at {level}, precision {total[f'right {level}'] / total[f'offered {level}']:.3f}"
        f" and recall {total[f'right {level}'] / total['wanted']:.3f}"
        for level in (0.5, 0.9)
    )


def grouping(folder: Path, truth: Truth) -> str:
    """A portrait's label goes to its most central face. Every other face is its own stranger."""
    with Library.open(folder) as library:
        who: dict[int, object] = {}
        for path, tags in truth.items():
            faces = library.faces(path)
            faces.sort(key=lambda f: abs(f.box[0] + f.box[2] - 1) + abs(f.box[1] + f.box[3] - 1))
            who |= {face.id: min(tags) for face in faces[:1] if tags}
        groups = [each.faces for each in library.face_groups() if len(each.faces) > 1]
    tops = [Counter(who.get(face, face) for face in faces).most_common(1)[0] for faces in groups]
    largest = dict(sorted(tops, key=lambda top: top[1]))
    gathered = sum(largest.get(person, 1) for person in set(who.values())) / len(who)
    purity = sum(count for _, count in tops) / sum(map(len, groups))
    return f"{len(groups)} of two or more, {purity:.3f} pure; a person's largest has {gathered:.3f}"


def main() -> None:
    data, work = (Path(each).resolve() for each in sys.argv[1:])
    single = portraits(data)
    folder = scanned(work / "portraits", data)
    print("Groups:", grouping(folder, single), flush=True)
    for examples in 1, 3:
        print(f"Portraits, {examples} each:", naming(folder, single, examples), flush=True)
    rows = composed(single, work / "rows")
    print("Group photos, 3 each:", naming(scanned(work / "groups", work / "rows"), rows, 3))


if __name__ == "__main__":
    main()
