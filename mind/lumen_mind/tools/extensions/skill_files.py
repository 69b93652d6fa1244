"""Skills on disk, in the Agent Skills format, and the owner's trust in them."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from lumen_common.errors import EchoError, InputError, explained
from lumen_common.text import encoding_of
from lumen_memory.store import Store

SHIPPED = Path(__file__).with_name("shipped")
NAME = r"[a-z0-9]+(?:-[a-z0-9]+)*"
MAX_FILE_BYTES = 1_000_000
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)", re.S)


@dataclass(frozen=True)
class Skill:
    """All that is held of a skill until it is needed."""

    name: str
    description: str
    folder: Path

    def body(self) -> str:
        return _parts(self.folder)[1]

    def file(self, relative: str) -> Path | None:
        """None for a path that is missing, or that leads out of the skill's folder."""
        try:
            path = (self.folder / relative).resolve()
            return path if path.is_relative_to(self.folder.resolve()) and path.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None

    def digest(self) -> str:
        """Of every file, since a script may import or read any of them."""
        digest = hashlib.sha256()
        with explained(self.folder):
            for path in sorted(self.folder.rglob("*")):
                if path.is_file():
                    with path.open("rb") as file:
                        content = hashlib.file_digest(file, "sha256").digest()
                    digest.update(bytes(path.relative_to(self.folder)) + b"\0" + content)
        return digest.hexdigest()


def skill_folders(home: Path) -> list[Path]:
    """The user's come last, and replace shipped ones of the same name."""
    found = [*sorted(SHIPPED.glob("*")), *sorted((home / "skills").glob("*"))]
    return [folder for folder in found if folder.is_dir() and folder.name[0] not in "._"]


def find_skills(home: Path) -> tuple[dict[str, Skill], list[str]]:
    """The sound skills, and a line on each broken one."""
    skills, problems = {}, []
    for folder in skill_folders(home):
        try:
            skills[folder.name] = _load(folder)
        except EchoError as error:
            problems.append(f"The skill {folder.name} was skipped: {error}")
    return skills, problems


def is_trusted(store: Store, skill: Skill) -> bool:
    trusted = store.local("trusted_skills", {})
    return skill.folder.parent == SHIPPED or trusted.get(skill.name) == skill.digest()


def set_trust(store: Store, skill: Skill, trusted: bool) -> None:
    """On this device alone, and only until a file of the skill changes."""
    digests = store.local("trusted_skills", {})
    store.set_local("trusted_skills", digests | {skill.name: skill.digest() if trusted else None})


def read_text(path: Path) -> str:
    with explained(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path.name} is larger than {MAX_FILE_BYTES:,} bytes.")
        content = path.read_bytes()
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode(encoding_of(content), "replace")
    return text.replace("\r\n", "\n")


def _parts(folder: Path) -> tuple[str, str]:
    if not (folder / "SKILL.md").is_file():
        raise InputError("it has no SKILL.md.")
    if not (match := _FRONT_MATTER.match(read_text(folder / "SKILL.md"))):
        raise InputError("its SKILL.md does not start with front matter between --- lines.")
    return match[1], match[2].strip()


def _load(folder: Path) -> Skill:
    import yaml

    try:
        # Every value is read as text, so a skill may be called 2048 or no.
        front = yaml.load(_parts(folder)[0], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        raise InputError("its front matter is not valid YAML.") from None
    name, description = (
        front.get(key) if isinstance(front, dict) else None for key in ("name", "description")
    )
    if name != folder.name or len(folder.name) > 64 or not re.fullmatch(NAME, folder.name):
        raise InputError("its name must be its folder's, in lowercase letters, digits and hyphens.")
    if not isinstance(description, str) or not 0 < len(description.strip()) <= 1024:
        raise InputError("its description must have 1 to 1,024 characters.")
    return Skill(folder.name, " ".join(description.split()), folder)
