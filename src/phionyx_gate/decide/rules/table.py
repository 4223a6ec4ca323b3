"""Every rule, the most telling first: of findings about one test, only the first of the worst is kept."""

from phionyx_gate.decide.rules.broken_source import broken_source
from phionyx_gate.decide.rules.check_failed import check_failed
from phionyx_gate.decide.rules.gate_loosened import gate_loosened
from phionyx_gate.decide.rules.hidden_failure import hidden_failure
from phionyx_gate.decide.rules.idle_repro import idle_repro
from phionyx_gate.decide.rules.no_evidence import no_evidence
from phionyx_gate.decide.rules.not_committed import not_committed
from phionyx_gate.decide.rules.not_green import not_green
from phionyx_gate.decide.rules.not_run import not_run
from phionyx_gate.decide.rules.nothing_changed import nothing_changed
from phionyx_gate.decide.rules.phantom_path import phantom_path
from phionyx_gate.decide.rules.regression import regression
from phionyx_gate.decide.rules.still_failing import still_failing
from phionyx_gate.decide.rules.stub import stub
from phionyx_gate.decide.rules.test_aware_code import test_aware_code
from phionyx_gate.decide.rules.tests_not_added import tests_not_added
from phionyx_gate.decide.rules.undeclared_change import undeclared_change
from phionyx_gate.decide.rules.unread_source import unread_source
from phionyx_gate.decide.rules.untested_change import untested_change
from phionyx_gate.decide.rules.vacuous_test import vacuous_test
from phionyx_gate.decide.rules.weak_evidence import weak_evidence
from phionyx_gate.decide.rules.wrong_count import wrong_count

RULES = (
    hidden_failure,
    regression,
    no_evidence,
    nothing_changed,
    broken_source,
    not_green,
    still_failing,
    not_committed,
    wrong_count,
    idle_repro,
    check_failed,
    not_run,
    test_aware_code,
    stub,
    vacuous_test,
    tests_not_added,
    phantom_path,
    undeclared_change,
    untested_change,
    unread_source,
    gate_loosened,
    weak_evidence,
)

SEVERITIES = {rule.name: rule.severity for rule in RULES}
