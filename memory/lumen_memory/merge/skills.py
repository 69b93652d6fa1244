"""Carries the folders in `skills/`. The memory file keeps only a digest and a stamp of each.

Trust is no part of a skill, so one that arrives is untrusted until its new owner says otherwise.
"""

import hashlib
import json
import re
from pathlib import Path

from lumen_common.errors import explained
from lumen_common.home import make_private_folder, move, remove, write_privately
from lumen_memory.merge.journal import SKILLS
from lumen_memory.merge.messages import Message, SyncError, binary, field, to_text
from lumen_memory.merge.rows import is_count
from lumen_memory.store import Store

MAX_SKILL_BYTES = 4 * 2**20
MAX_SKILL_FILES = 500
REPLACED = "replaced-skills"
_READY = ".ready"  # in that folder: skills that have arrived whole, and are not in place yet
_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,63}")
# A name that is not hidden, stays inside its folder, and can be written on Windows too.
_PART = re.compile(r'(?!\.|(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))[^\x00-\x1f<>:"\\|?*]+(?<![ .])')

Files = dict[str, bytes]


def place_arrived_skills(store: Store) -> None:
    """Finishes a swap that a power cut broke off. The skill would else count as removed."""
    for ready in list((store.home / REPLACED / _READY).glob("*")):
        with store.transaction(), explained(ready):  # not while a sync is at it
            if ready.exists():
                make_private_folder(store.home / "skills")
                _swap(store.home, ready.name)


def scan_skills(store: Store) -> list[str]:
    """Stamps the skills that were added, changed or removed. Returns what can't be carried."""
    place_arrived_skills(store)
    known = dict(map(tuple, store.query(f"select id, digest from {SKILLS}")))
    present = (path.name for path in (store.home / "skills").glob("*") if path.is_dir())
    problems = []
    for name in sorted({*known, *filter(_NAME.fullmatch, present)}):
        try:
            digest = _digest(_read(store.home, name))
        except SyncError as error:
            problems.append(str(error))
            continue
        if digest != known.get(name):
            store.put(SKILLS, {"id": name, "digest": digest})
    return problems


def pack_skill(store: Store, name: str) -> Message | None:
    """None if the folder has changed since the scan. The next scan journals it again."""
    (row,) = store.query(f"select * from {SKILLS} where id = ?", [name])
    try:
        files = _read(store.home, name)
    except SyncError:
        return None
    if _digest(files) != row["digest"]:
        return None
    content = {path: to_text(content) for path, content in files.items()}
    return {"id": name, "origin": row["origin"], "seq": row["seq"], "files": content}


def adopt_skill(store: Store, skill: Message) -> bool:
    """Whether it was newer than ours. A skill with no files is one that was removed."""
    name, listing = field(skill, "id", str), field(skill, "files", dict)
    seq, origin = field(skill, "seq", int), field(skill, "origin", str)
    if not (_NAME.fullmatch(name) and is_count(seq) and all(map(_is_carried, listing))):
        raise SyncError(f"The skill {name[:64]!r} has a name or a path that is not allowed.")
    files = {path: binary(listing, path) for path in listing}
    _check_size(name, [len(content) for content in files.values()])
    digest = _digest(files)
    store.witness(seq)
    ours = store.query(f"select seq, origin, digest from {SKILLS} where id = ?", [name])
    if ours and (seq, origin, digest or "") <= (ours[0][0], ours[0][1], ours[0][2] or ""):
        return False
    if digest != (ours[0]["digest"] if ours else None):
        _replace(store.home, name, files)
    store.upsert(SKILLS, {"id": name, "digest": digest, "origin": origin, "seq": seq})
    return True


def _is_carried(path: str) -> bool:
    parts = path.split("/")
    return len(path) <= 200 and "__pycache__" not in parts and all(map(_PART.fullmatch, parts))


def _check_size(name: str, sizes: list[int]) -> None:
    if len(sizes) > MAX_SKILL_FILES or sum(sizes) > MAX_SKILL_BYTES:
        raise SyncError(
            f"The skill {name} is not synced: it has more than {MAX_SKILL_FILES} files or "
            f"{MAX_SKILL_BYTES // 2**20} MB."
        )


def _read(home: Path, name: str) -> Files:
    folder = home / "skills" / name
    with explained(folder):
        # A link could lead to any file of this machine.
        found = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
        named = {path.relative_to(folder).as_posix(): path for path in found}
        carried = {name: path for name, path in named.items() if _is_carried(name)}
        _check_size(name, [path.stat().st_size for path in carried.values()])
        return {name: path.read_bytes() for name, path in carried.items()}


def _digest(files: Files) -> str | None:
    parts = sorted((path, hashlib.sha256(content).hexdigest()) for path, content in files.items())
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest() if files else None


def _replace(home: Path, name: str, files: Files) -> None:
    staged, ready = home / REPLACED / ".new", home / REPLACED / _READY / name
    with explained(home / "skills" / name):
        for parent in (home / "skills", ready.parent):
            make_private_folder(parent)
        remove(staged)
        for path, content in files.items():
            write_privately(staged / path, content)
            if content.startswith(b"#!"):
                (staged / path).chmod(0o700)
        if files:
            remove(ready)
            move(staged, ready)
        _swap(home, name)


def _swap(home: Path, name: str) -> None:
    """The version that gives way is kept, in case both sides had changed it."""
    folder, kept = home / "skills" / name, home / REPLACED / name
    if folder.exists():
        remove(kept)
        move(folder, kept)
    if (ready := home / REPLACED / _READY / name).exists():
        move(ready, folder)
