"""The one flow that every host's events go through. Tool calls come here only to fetch a late result."""

from dataclasses import replace

from phionyx_gate import files
from phionyx_gate.hosts.adapters.host import Answer, HookEvent, Host
from phionyx_gate.hosts.folders import repositories, worked_in
from phionyx_gate.hosts.reply import Reply, tell_once
from phionyx_gate.observe.git.repository import Repository
from phionyx_gate.sessions import jobs, moves, store, turns
from phionyx_gate.sessions.inbox import PROMPTS, REPLIES, RESULTS
from phionyx_gate.sessions.store import Session

REPLY_WAIT = 1.0
_ENDS = (HookEvent.STOP, HookEvent.SUBAGENT_STOP)
BRIEFING = (
    "phionyx-gate checks each thing that your closing message reports against the diff and the tests.\n"
    'Name the test that shows it beside each one, as in "Fixed the late fee (`test_begun_week_counts`)".'
)
HOOK_IS_GONE = (
    "phionyx-gate: its git hook is gone, so a stopped claim no longer holds a commit. "
    "A manager of hooks may have replaced it. Run `phionyx init` to put it back."
)


def answer(host: Host) -> Answer:
    repos, event = repositories(host), host.event()
    answers = []
    if repos and event is HookEvent.REPLY:
        REPLIES.post(host.session_id(), host.message() or "")
    elif repos and event in _ENDS:
        answers = _stop(repos, host)
    else:
        answers = [_advance(repo, host) for repo in repos]
    # Where the answers of several repositories use the same key, the first has its say.
    return {key: value for each in reversed([*answers, host.silence()]) for key, value in each.items()}


def _advance(repo: Repository, host: Host) -> Answer:
    root, event = str(repo.root), host.event()
    with files.locked(store.lock_of(root, _own_id(host)), seconds=None):
        if event is HookEvent.CLOSE:
            _close(repo, host.session_id())
            return {}
        session = _subagent(repo, host) if event is HookEvent.SUBAGENT else _session(repo, host)
        if event is HookEvent.PROMPT:
            session = _prompted(repo, session, host)
        reply = _greet(repo, session) if event is HookEvent.SESSION else Reply(session)
        if event is host.listens_at and not RESULTS.is_empty(session.id):
            from phionyx_gate.hosts.late import late_reply

            reply = late_reply(session)
        turns.save(repo, reply.session)
    return (host.tell(reply.to_user) if reply.to_user else {}) | (
        host.add_context(reply.to_agent) if reply.to_agent else {}
    )


def _greet(repo: Repository, session: Session) -> Reply:
    """Also on resume and compaction, when the agent's context is new."""
    from phionyx_gate.hosts.setup.edits import was_set_up
    from phionyx_gate.hosts.setup.git_hook import GitHook

    greeting = Reply(session, BRIEFING)
    is_gone = was_set_up(str(repo.root)) and not GitHook.of(repo).runs_the_gate(repo.root)
    return greeting.then(tell_once(session, HOOK_IS_GONE)) if is_gone else greeting


def _stop(repos: list[Repository], host: Host) -> list[Answer]:
    # Settings and a plugin may both run the hook for one event, and only one of them should judge.
    with files.locked_if_free(store.lock_of(str(repos[0].root), _own_id(host), ".stop")) as mine:
        if not mine:
            return []
        message = _closing_message(host)
        judged = worked_in(repos, host.session_id())
        if len(judged) != 1:
            PROMPTS.take(_own_id(host))  # Any of the repositories may hold what was asked for.
        for repo in repos:
            if repo not in judged:
                _end_unjudged(repo, host)
        return [_end_turn(repo, host, message) for repo in judged]


def _end_turn(repo: Repository, host: Host, message: str | None) -> Answer:
    from phionyx_gate.hosts.closing import end_turn

    with files.locked(store.lock_of(str(repo.root), _own_id(host)), seconds=None):
        if host.event() is HookEvent.STOP:
            return end_turn(repo, _session(repo, host), host, message)
        session = store.load(str(repo.root), _own_id(host)) or _subagent(repo, host)
        moves.note_subagents_work(repo, host.session_id())
        return end_turn(repo, session, host, message)


def _end_unjudged(repo: Repository, host: Host) -> None:
    with files.locked(store.lock_of(str(repo.root), host.session_id()), seconds=None):
        turns.end_turn(repo, _session(repo, host))
        jobs.resume_for(str(repo.root), host.session_id())


def _session(repo: Repository, host: Host) -> Session:
    """The stored one, or one that begins with this event."""
    session, event = moves.session_in(repo, host.session_id()), host.event()
    new = event is HookEvent.SESSION and host.is_new()
    if session is None or (new and session.closed):
        watched, stop = new and host.reports_every_call, event in _ENDS
        return turns.begin_session(repo, host.name, host.session_id(), new=new, watched=watched, stop=stop)
    return replace(session, closed=False)


def _subagent(repo: Repository, host: Host) -> Session:
    stop = host.event() is HookEvent.SUBAGENT_STOP
    return turns.begin_subagent(repo, _session(repo, host), _own_id(host), stop=stop)


def _own_id(host: Host) -> str:
    is_subagents = host.event() in (HookEvent.SUBAGENT, HookEvent.SUBAGENT_STOP)
    return f"{host.session_id()}/{host.text('agent_id')}" if is_subagents else host.session_id()


def _prompted(repo: Repository, session: Session, host: Host) -> Session:
    from phionyx_gate.hosts.request import keep_prompt
    from phionyx_gate.sessions.activity.names import mentioned

    REPLIES.take(session.id)
    jobs.pause_for(str(repo.root), session.id)
    prompt = host.text("prompt")
    if session.reason and (host.prompts_again or session.reason == turns.digest(prompt)):
        return replace(session, reason="")
    if not host.is_notice():
        keep_prompt(repo, session, prompt)
    return turns.begin_turn(repo, session, mentioned(prompt, host.folder()), by_user=not host.is_notice())


def _close(repo: Repository, session_id: str) -> None:
    from phionyx_gate.sessions import ahead

    PROMPTS.take(session_id)
    ahead.give_up(session_id)
    root = moves.last_worktree(str(repo.root), session_id)
    if session := store.load(root, session_id):
        store.save(root, replace(session, closed=True))
    jobs.resume_for(str(repo.root), session_id)


def _closing_message(host: Host) -> str | None:
    if HookEvent.REPLY in host.events.values():
        from phionyx_gate.hosts.adapters.transcript import wait_until

        # The host does not wait for the hook that keeps the reply before it raises the end of the turn.
        wait_until(lambda: not REPLIES.is_empty(host.session_id()), REPLY_WAIT)
    kept = REPLIES.take(host.session_id())
    return str(kept[-1]) if kept else host.message()
