"""Keeping credentials out of what is stored or said."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

# The user and password of an address, and parameters of one that sign or unlock it. polars reads
# this pattern too, so it has no lookaround.
IN_ADDRESS = r"(?i)(://)[^\s/]*@|([?&;][\w-]*(?:password|pwd|token|secret|key|sig|signature|credential)=)[^\s&;\"']+"

# Hooks copy anything into files, so only facts of the machine and its software are kept.
_KNOWN_FACT = re.compile(
    r"^dependency\.|^(dirty|timezone|machine|platform|device|runtime|configuration|gc|jit|mode)$"
    r"|(^|[_. -])(cpus?|gpu|cores|threads|[mg]hz|ram|memory|arch|os|kernel|host(name)?|image"
    r"|version|python|compiler|jdk|jvm|vm|build_type)($|[_. -])",
    re.IGNORECASE,
)
_VERSION = re.compile(r"v?\d+\.\d+[\w.+-]{0,24}")
# Named like a secret, or like a variable of the environment.
_SECRET_NAME = re.compile(
    r"(?i:token|secret|passw|pwd|credential|auth|key)|(^|\.)([A-Z][A-Z0-9_]{3,}$|env)"
)


def without_credentials(text: str) -> str:
    return re.sub(IN_ADDRESS, r"\1\2", text)


def kept_facts(
    stated: Mapping[str, str], wanted: Sequence[str], is_chosen: bool = False
) -> dict[str, str]:
    """The metadata whose keys match a `wanted` glob, and what else is known and no secret.

    All of it counts as known if it `is_chosen` by the user, as a table's columns are.
    """
    return {
        key: without_credentials(value)
        for key, value in stated.items()
        if any(fnmatchcase(key, pattern) for pattern in wanted)
        or (
            (is_chosen or _KNOWN_FACT.search(key) or _VERSION.fullmatch(value))
            and (key.startswith("dependency.") or not _SECRET_NAME.search(key))
        )
    }
