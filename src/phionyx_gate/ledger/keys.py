"""The user's signing key, and the public keys that are trusted. A public key is 64 hex digits.

`cryptography` is slow to import, and a commit's check seldom meets a signature, so each use imports its own part.
"""

import binascii
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from phionyx_gate import files, places
from phionyx_gate.ledger.traces import DOCS
from phionyx_gate.model.errors import GateError

PUBLIC_KEY = "public-key"
"""How the file starts that holds one beside a chain."""
_FORMS = "an Ed25519 key is 32 bytes in hex or base64, or unencrypted PEM"


class Signer:
    """The key of `PHIONYX_SIGNING_KEY`, else the user's own, which is made on first use."""

    def __init__(self, secret: bytes | None = None) -> None:
        """With a `secret` of the caller's, nothing is written."""
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        self._key = Ed25519PrivateKey.from_private_bytes(secret or _present_key() or _make_key())
        self.public_key = self._key.public_key().public_bytes_raw().hex()
        # Remembered apart from the key, so that chains outlive its loss.
        remembered = _signers() / f"{self.public_key}.pub"
        with suppress(OSError):
            if not (secret or remembered.exists()):
                files.write_private(remembered, f"{self.public_key}\n".encode(), durable=True)

    def sign(self, message: str) -> str:
        return self._key.sign(message.encode()).hex()


class Keyring:
    """The user's present and earlier keys, and those given. Reading them writes nothing."""

    def __init__(self, given: Iterable[str] = ()) -> None:
        self._keys = [*given]
        with suppress(GateError):
            self._keys += [Signer(secret).public_key] if (secret := _present_key()) else []
        with suppress(OSError):
            self._keys += [path.stem for path in _signers().glob("[0-9a-f]" * 64 + ".pub")]

    def __contains__(self, public_key: str) -> bool:
        return public_key in self._keys

    def signer_of(self, message: str, signature: bytes, likely: str) -> str | None:
        from cryptography.exceptions import InvalidSignature
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

        for name in [likely] if likely in self else self._keys:
            with suppress(InvalidSignature):
                Ed25519PublicKey.from_public_bytes(bytes.fromhex(name)).verify(signature, message.encode())
                return name
        return None


class AnyKey(Keyring):
    """Also takes the key that a record names. That shows a chain to be intact, and not who made it."""

    def __contains__(self, public_key: str) -> bool:
        return re.fullmatch("[0-9a-f]{64}", public_key) is not None


def key_file() -> Path:
    return Path(places.home(), "keys", "signing.key")


def read_public_key(given: str) -> str:
    """A public key as typed, or from the file that `given` names."""
    data = os.fsencode(given)
    with suppress(OSError, ValueError), open(os.path.expanduser(given), "rb") as file:
        data = file.read(2**16)
    try:
        return _parse(data, private=False).hex()
    except ValueError:
        fix = "Give --key the signer's public key, or a file that holds it."
        raise GateError("--key is neither a public key nor a file with one", _FORMS, fix, DOCS) from None


def read_public_keys(given: Iterable[str]) -> dict[str, Path | None]:
    """The keys of `--key`, each with its file. A folder stands for all the keys in it, at any depth."""
    keys: dict[str, Path | None] = {}
    for each in given:
        path = Path(os.path.expanduser(each))
        if not os.path.isdir(os.path.expanduser(each)):
            keys.setdefault(read_public_key(each), path if os.path.isfile(path) else None)
        elif found := keys_among(path.rglob("*")):
            keys = found | keys
        else:
            why, fix = f"no *.pub or {PUBLIC_KEY}.txt in it holds one", "Give --key a key, or a folder with keys."
            raise GateError(f"{path} holds no public key", why, fix, DOCS)
    return keys


def keys_among(paths: Iterable[Path]) -> dict[str, Path]:
    """Of the files that are named as public keys are, those that hold one."""
    found: dict[str, Path] = {}
    for path in sorted(path for path in paths if path.match("*.pub") or path.match(f"{PUBLIC_KEY}*.txt")):
        with suppress(GateError):
            if os.path.isfile(path):
                found.setdefault(read_public_key(str(path)), path)
    return found


def _signers() -> Path:
    return Path(places.home(), "signers")


def _present_key() -> bytes | None:
    source, fix = "PHIONYX_SIGNING_KEY", "Set it to the output of `openssl rand -hex 32`, or unset it."
    if not (data := os.fsencode(os.environ.get(source, "").strip())):
        source, fix = str(key_file()), "Restore it, or delete it to get a new key. Old chains stay verifiable."
        with files.explained(f"Cannot read the signing key {source}", fix, DOCS):
            if not key_file().exists():
                return None
            data = key_file().read_bytes()
    try:
        return _parse(data, private=True)
    except ValueError:
        raise GateError(f"{source} does not hold a signing key", _FORMS, fix, DOCS) from None


def _make_key() -> bytes:
    path = key_file()
    fix = "Free or unprotect that folder, point PHIONYX_HOME at a writable one, or set PHIONYX_SIGNING_KEY."
    with files.explained(f"Cannot make the signing key {path}", fix, DOCS), files.locked_folder(path.parent):
        # Another gate may have made one meanwhile.
        if not (secret := _present_key()):
            secret = os.urandom(32)
            files.write_private(path, f"{secret.hex()}\n".encode(), durable=True)
        return secret


def _parse(data: bytes, *, private: bool) -> bytes:
    lines = (line.strip() for line in files.decode(data).splitlines())
    text = "\n".join(line for line in lines if line and not line.startswith("#"))
    if text.startswith("-----"):
        return _parse_pem(text.replace("\\n", "\n").encode(), private=private)
    raw = bytes.fromhex(text) if len(text) == 64 else binascii.a2b_base64(text, strict_mode=True)
    if len(raw) != 32:
        raise ValueError(_FORMS)
    return raw


def _parse_pem(data: bytes, *, private: bool) -> bytes:
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key, load_pem_public_key

    with suppress(TypeError, UnsupportedAlgorithm):
        key = load_pem_private_key(data, None) if private else load_pem_public_key(data)
        if isinstance(key, Ed25519PrivateKey):
            return key.private_bytes_raw()
        if isinstance(key, Ed25519PublicKey):
            return key.public_bytes_raw()
    raise ValueError(_FORMS)
