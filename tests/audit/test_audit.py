import pytest

from gdviz.engine.result import solve
from tests.audit.cases import experiment_for
from tests.audit.judge import audit, facts_of
from tests.audit.sentences import untrue

REFUSED = {41, 44}  # their settings do not go together


@pytest.mark.parametrize("seed", sorted(set(range(40, 100)) - REFUSED))
def test_a_random_run_is_described_truly_and_never_made_worse(seed):
    report = audit(seed)
    assert report.faults == [] and report.counts["statuses"] == 1


def test_the_audit_sees_a_wrong_number_and_an_unknown_one():
    facts = facts_of(experiment_for(0))
    assert untrue(f"At α = {solve(experiment_for(0)).learning_rate}", facts) == []
    assert untrue("At α = 123", facts) == ["At α = 123"]
    assert untrue("It is 7 times better", facts) == ["unchecked: It is 7 times better"]
