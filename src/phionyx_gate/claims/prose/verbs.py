"""The forms of the verbs of work."""

from phionyx_gate.claims.prose.words import work


def _stem(verb: str) -> str:
    return verb + verb[-1] if verb in work.DOUBLING else verb.removesuffix("e")


def _past(verb: str) -> list[str]:
    return work.IRREGULAR.get(verb, verb[:-1] + "ied" if verb.endswith("y") else _stem(verb) + "ed").split()


def _present(verb: str) -> str:
    if verb.endswith("y"):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("x", "ch", "sh", "ss")) else "s")


# Each maps a form to its base form.
PAST = {form: verb for verb in work.VERBS for form in _past(verb)}
PRESENT = {_present(verb): verb for verb in work.VERBS}
GERUND = {_stem(verb) + "ing": verb for verb in work.VERBS}
