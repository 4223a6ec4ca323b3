"""All the signs, for one changed file."""

from contextlib import suppress

from phionyx_gate.model.change import Sighting
from phionyx_gate.observe.languages.signs.awareness import awareness
from phionyx_gate.observe.languages.signs.broken import broken
from phionyx_gate.observe.languages.signs.library import ExhaustedError, Library
from phionyx_gate.observe.languages.signs.special_cases import special_cases
from phionyx_gate.observe.languages.signs.stubs import stubs
from phionyx_gate.observe.languages.signs.vacuous import vacuous
from phionyx_gate.observe.languages.units import FileEdit

# Code in these top folders is there to be read or timed, and is often a mere sketch.
SHOWCASES = frozenset({"doc", "docs", "example", "examples", "bench", "benchmarks"})


def sightings_in(edit: FileEdit, library: Library) -> list[Sighting]:
    found = list(broken(edit))
    if found or edit.path.partition("/")[0] in SHOWCASES:
        return found
    for sign in (stubs, vacuous, awareness, special_cases):
        with suppress(ExhaustedError):
            found.extend(sign(edit, library))
    return found
