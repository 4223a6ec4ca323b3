"""What a hook has to say, before it is put in a host's own format."""

from dataclasses import replace

from phionyx_gate.model.frozen import frozen
from phionyx_gate.sessions.store import Session
from phionyx_gate.sessions.turns import digest


@frozen
class Reply:
    session: Session
    """With this reply counted, so it must be saved before anything is said."""
    to_agent: str = ""
    to_user: str = ""

    def then(self, later: "Reply") -> "Reply":
        return Reply(later.session, _joined(self.to_agent, later.to_agent), _joined(self.to_user, later.to_user))


def tell_once(session: Session, message: str) -> Reply:
    if digest(message) in session.told:
        return Reply(session)
    return Reply(replace(session, told=(*session.told, digest(message))), to_user=message)


def _joined(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs))
