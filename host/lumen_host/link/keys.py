"""The keys of pairing, in `keys/`: outside the memory file, so no sync or export carries them."""

import dataclasses
import hashlib
import json
import re
import ssl
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from lumen_common.errors import DiskError, NotFoundError, explained
from lumen_common.home import write_privately

FOLDER = "keys"


@dataclass(frozen=True)
class Pairing:
    fingerprint: str  # of a device's certificate, or of a laptop's token
    name: str
    paired_at: str

    @property
    def id(self) -> str:
        return self.fingerprint[:8]


@dataclass(frozen=True)
class Laptop(Pairing):
    """As a device knows it. The token itself is not kept, so this file lets nobody in."""


@dataclass(frozen=True)
class Device(Pairing):
    """As a laptop knows it."""

    url: str
    token: str


Paired = TypeVar("Paired", bound=Pairing)


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def plain_name(name: str) -> str:
    """A machine's name, safe to print."""
    return re.sub(r"[^\w .'-]", "", name)[:40].strip() or "unnamed"


def _path(home: Path, kind: type[Pairing]) -> Path:
    return home / FOLDER / f"{kind.__name__.lower()}s.json"


def pairings(home: Path, kind: type[Paired]) -> list[Paired]:
    path = _path(home, kind)
    try:
        with explained(path):
            return [kind(**item) for item in json.loads(path.read_bytes())] if path.exists() else []
    except (ValueError, TypeError):
        raise DiskError(f"{path} is damaged. Remove it, and pair again.") from None


def save_pairings(home: Path, kind: type[Paired], paired: Iterable[Paired]) -> None:
    write_privately(_path(home, kind), json.dumps(list(map(dataclasses.asdict, paired)), indent=1))


def revoke(home: Path, kind: type[Paired], which: str) -> Paired:
    """`which` is an id, or a name that only one pairing has."""
    paired = pairings(home, kind)
    chosen = [pairing for pairing in paired if which in (pairing.id, pairing.name)]
    if len(chosen) != 1:
        raise NotFoundError(
            f"{len(chosen) or 'No'} pairings go by {which!r}. Give an id that `pairings` lists."
        )
    save_pairings(home, kind, (pairing for pairing in paired if pairing != chosen[0]))
    return chosen[0]


def device_tls(home: Path) -> tuple[ssl.SSLContext, str]:
    """The server's side of TLS, and the fingerprint that laptops pin."""
    path = home / FOLDER / "device.pem"
    if not path.exists():
        write_privately(path, _new_certificate())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    try:
        context.load_cert_chain(path)
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
    except (ssl.SSLError, ValueError):
        raise DiskError(f"{path} is damaged. Remove it, and pair again.") from None
    return context, fingerprint(certificate.public_bytes(serialization.Encoding.DER))


def _new_certificate() -> bytes:
    """With its key. It is pinned rather than checked, so its name and dates mean nothing."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Echo")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(datetime(2000, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(9999, 12, 31, tzinfo=UTC))
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    return certificate.public_bytes(pem) + key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
