"""What a pom.xml says of its modules and its tests. Parents and properties are not resolved."""

import posixpath
import re

_COMMENT = re.compile(r"<!--.*?-->", re.S)


def values(pom: str, element: str) -> list[str]:
    """The text of every element of that name that holds no other."""
    return [text.strip() for text in re.findall(rf"<{element}>([^<]*)</{element}>", _COMMENT.sub("", pom))]


def modules(folder: str, pom: str) -> list[str]:
    """The folders that it aggregates, in any profile, from the repository's root."""
    names = (re.sub(r"/?[^/]*\.xml$", "", name) for name in (*values(pom, "module"), *values(pom, "subproject")))
    return [posixpath.normpath(posixpath.join("/", folder, name))[1:] for name in names]


def test_folder(pom: str) -> str:
    """From the module's own folder."""
    return next(iter(folders(pom, "testSourceDirectory")), "src/test")


def folders(pom: str, element: str) -> list[str]:
    return [posixpath.normpath(re.sub(r"^\$\{(project\.)?basedir\}/", "", name)) for name in values(pom, element)]
