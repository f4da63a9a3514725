"""A parameter's control explains it in the words of its agent's docstring."""

from pokerlab.abm import holdem
from pokerlab.abm.kinds.kind import kind_of
from pokerlab.dashboards.state.fields import parameter_hint


def test_a_hint_is_the_whole_entry_of_its_parameter():
    kind = kind_of("equity", holdem.Holdem(), {})
    assert parameter_hint(kind, "raiser_range") == (
        "The percentage of the best hands that it takes a raiser to hold: 70 by default. Each "
        "further raise halves it."
    )


def test_a_parameter_without_an_entry_gets_the_prose_and_no_example():
    @holdem.strategy
    def caller(spot, rng, rate=0.5):
        """Calls at this `rate`.

        Example:
            >>> 1
        """

    assert parameter_hint(kind_of(caller, holdem.Holdem(), {}), "rate") == "Calls at this `rate`."
