"""Words for work, and for what it is done to."""

from phionyx_gate.claims.prose.words import words

FIXING = words("fix resolve correct repair patch mend solve hotfix")
ADDING = words("add create introduce write include backfill")
TIDYING = words("rename extract simplify split consolidate inline clean tidy deduplicate dedupe decouple unify")
REMOVING = words("remove delete drop")
EDITING = words("change update modify edit rewrite refactor rework simplify adjust tweak extend revise")
# In a commit's subject these say that something was wrong.
MENDING = words("stop prevent handle avoid preserve ensure guard restore respect honor honour escape reject tolerate")
ENABLING = words("support allow accept expose offer provide")
VERBS = FIXING.union(ADDING, TIDYING, REMOVING, EDITING, MENDING, ENABLING) | words(
    """implement build develop wire hook integrate connect restructure reorganize reorganise modularize move relocate
    merge collapse replace convert flatten skip disable xfail deselect exclude ignore raise lower bump increase decrease
    reduce upgrade downgrade pin switch swap make improve optimize optimise migrate port wrap regenerate generate
    refresh re-record relax loosen tighten widen mark reformat format document reword enable adapt cover weaken install
    configure amend align sync address squash eliminate close plug finish complete commit push deploy release publish
    batch sanitize normalize deprecate clamp cap reorder harden trim strip restrict revert set silence suppress
    fill unpin"""
)
# These are work only as the first word of a commit's subject.
IMPERATIVES = VERBS | words(
    """use show print emit return throw store save load read parse pass keep require validate check detect clarify
    explain mention describe link reset omit hide display render send log warn report retry limit treat run test prefer
    force export import track catch clear prepare reuse quote round match filter sort list start let put do copy"""
)
IRREGULAR = {
    "built": "build", "made": "make", "wrote": "write", "written": "write", "rewrote": "rewrite",
    "rewritten": "rewrite", "split": "split", "set": "set",
}  # fmt: skip
OTHER_VERBS = words(
    """ran runs found took went came gave left kept saw got think know see need needs want wants look looks seem
    seems remain remains return returns takes uses works shows says said gets makes covers throws raises calls expects
    exist exists finishes completes comes goes stays supports accepts handles meets satisfies conforms done broke"""
)

FINISHED = words("done complete completed finished ready ready-for-use in-place working works")
DEFECTS = words(
    """bug bugs issue issues crash crashes error errors problem problems leak leaks race deadlock regression
    regressions failure failures defect vulnerability hole flake exception hang panic segfault glitch off-by-one
    overflow cause typo mismatch loop injection REF"""
)
# "The width is fixed" may mean that it does not vary.
HELD_FAST = words(
    """size width height length position seed order rate price fee value limit interval timeout number count port
    schema format sidebar header footer list version delay capacity cost costs fees prices rates sizes values layout"""
)
FEATURES = words(
    """feature features support endpoint endpoints command commands subcommand flag flags option options page screen
    button route routes api component mode export import filter pagination integration functionality ability toggle
    dashboard view form middleware implementation exporter importer dialog modal flow system client search login"""
)
# What is renamed with one of these is seen by users, so the behaviour changes.
INTERFACE = words(
    """option options flag flags command subcommand endpoint route field fields column columns key keys header label
    button setting event message heading title tab"""
)
# Work on these leaves no mark anywhere.
TALK = words(
    """plan plans answer response reply summary analysis understanding mind estimate hypothesis assumption assessment
    recommendation approach investigation review research explanation overview memory myself question questions
    findings reading investigating reviewing looking exploring checking audit mistake progress sense attempt attempts
    guess decision comparison diagnosis proposal outline suggestion suggestions reasoning todo"""
)
# What git does not track. A thing is outside wherever it stands in the clause, and a place only after a preposition.
OUTSIDE_THINGS = words(
    """venv virtualenv ENVFILE branch branches stash worktree origin reinstalling restarting reinstalled restarted
    rebooted killed rebased pods ticket tickets milestone assignee threads"""
)
OUTSIDE_PLACES = words(
    """github gitlab jira notion confluence trello slack linear tracker spreadsheet calendar s3 aws gcp vercel heroku
    cloudflare homebrew crontab staging production database cluster server dashboard console bucket machine environment
    wiki pr"""
)
OUTSIDE_SIGNS = (OUTSIDE_THINGS | OUTSIDE_PLACES) | words(
    "issues containers docker git commits secret memory plan amended skipped built"
)
DOCS = words(
    """readme docs doc documentation changelog guide guides tutorial manual faq contributing license notes note
    paragraph section wording instructions diagram DOCFILE heading title link links example examples snippet badge
    badges sentence description screenshot explanation guidance typo typos spelling grammar demo walkthrough"""
)
LAYOUT = words(
    """comment comments docstring docstrings jsdoc javadoc godoc formatting whitespace indentation spacing lint linting
    linter LINTER style warning warnings"""
)
SUPPRESSIONS = (
    "noqa", "type: ignore", "type:ignore", "pyright: ignore", "eslint-disable", "pylint: disable", "rubocop:disable",
    "biome-ignore", "nolint", "nosec", "ts-ignore", "ts-expect-error", "ts-nocheck", "allow(", "suppresswarnings",
    "per-file-ignores", "ignore_errors", "ignore_missing_imports",
)  # fmt: skip


def _stem(verb: str) -> str:
    return verb[:-1] + "ie" if verb[-1] == "y" and verb[-2] not in "aeo" else verb


# Some of these are no words, which does no harm.
PAST = {form: verb for verb in VERBS for form in (_stem(verb).removesuffix("e") + "ed", verb + verb[-1] + "ed")}
PAST |= IRREGULAR
PRESENT = {_stem(verb) + ("es" if verb.endswith(("s", "x", "sh", "ch")) else "s"): verb for verb in VERBS}
