"""Tests the claims of Gupta, Tandon and Medina against exact payoffs."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from pokerlab.abm.simplest.theory.exact import Theory
from pokerlab.abm.simplest.theory.strategies import all_sets
from pokerlab.scenarios.report.verdicts import Case, Claim

SOURCE = "The discrete paper"

_DECKS = (3, 4, 5, 10, 25, 50)
_DECKS_OF_SETS = range(3, 11)  # Every one of the 2^n sets is tried.


def judge_simplest() -> list[Claim]:
    tests = _cutoff_table, _closed_form, _best_cutoff, _fifty_cards, _set_table, _cycle
    return [test() for test in (*tests, _no_safe_set, _careless_opponent, _equilibrium)]


def _cutoff(card: int, cards: int) -> set[int]:
    return set(range(card, cards + 1))


def _braces(cards: Iterable[int]) -> str:
    return f"{{{','.join(map(str, cards))}}}"


def _equal(name: str, ours: Any, papers: Any) -> Case:
    return Case(name, f"{ours}; the paper has {papers}", ours == papers)


def _every(name: str, outcomes: list[bool], what: str) -> Case:
    return Case(name, f"{sum(outcomes):,} of {len(outcomes):,} {what}", all(outcomes))


def _tally(cases: list[Case], what: str) -> str:
    return f"holds in {sum(bool(case.holds) for case in cases)} of {len(cases)} {what}"


def _cutoff_table() -> Claim:
    papers = {(2, 1): Fraction(1, 3), (3, 1): Fraction(0), (3, 2): Fraction(1, 6)}
    ours = {(a, b): Theory(3).payoff(_cutoff(a, 3), _cutoff(b, 3)) for a, b in papers}
    return Claim(
        id="cutoff_table",
        title="Cutoffs with three cards",
        source=SOURCE,
        claim="With three cards, cutoff 2 earns 1/3 against 1, and cutoff 3 earns 0 against 1 and "
        "1/6 against 2.",
        quote="betting only on the 3 never loses to another cutoff in this table",
        quoted_from="Three Cards",
        paper=", ".join(map(str, papers.values())),
        rule="Each payoff is exactly the paper's. Symmetry gives the rest of the table.",
        measured=", ".join(map(str, ours.values())),
        cases=[_equal(f"{a} against {b}", ours[a, b], papers[a, b]) for a, b in papers],
    )


def _closed_form() -> Claim:
    cases = []
    for n in _DECKS:
        theory = Theory(n)
        agree = [
            theory.payoff(_cutoff(a, n), _cutoff(b, n))
            == Fraction((a - b) * (n + 2 + b - 2 * a), n * (n - 1))
            for a in range(1, n + 1)
            for b in range(1, a)
        ]
        cases.append(_every(f"{n} cards", agree, "pairs agree"))
    return Claim(
        id="cutoff_formula",
        title="The formula for cutoffs",
        source=SOURCE,
        claim="With n cards, cutoff a earns (a − b)(n + 2 + b − 2a) / n(n − 1) against a lower b.",
        quote="gives a closed form for Alice’s expected payout when she plays more safely than Bob",
        quoted_from="Any Deck",
        paper="a closed form",
        rule="For each deck, the formula gives the exact payoff of every pair of cutoffs.",
        measured=_tally(cases, "decks"),
        cases=cases,
    )


def _best_cutoff() -> Claim:
    cases = []
    for n in _DECKS:
        theory, agree = Theory(n), []
        for b in range(1, n + 1):
            best = theory.best_cutoff(_cutoff(b, n))
            peak = min(n, math.floor(Fraction(2 + n + 3 * b, 4) + Fraction(1, 2)))
            agree.append(bool({1, peak} & {best.cutoff, *best.ties}))
        cases.append(_every(f"{n} cards", agree, "opponents"))
    return Claim(
        id="best_cutoff",
        title="The best cutoff",
        source=SOURCE,
        claim="Against cutoff b, the best cutoff is 1 or else (2 + n + 3b) / 4, rounded.",
        quote="Alice’s best reply is always one of two choices: the peak above, or betting on "
        "every card",
        quoted_from="Reading the Room",
        paper="1 or the peak",
        rule="For each deck and every b, one of the two earns as much as any cutoff. Halves round "
        "up, and the peak is at most n.",
        measured=_tally(cases, "decks"),
        cases=cases,
    )


def _fifty_cards() -> Claim:
    cases = []
    for against, papers in ((1, (14, 13)), (50, (1, 94))):
        best = Theory(50).best_cutoff(_cutoff(against, 50))
        holds = (best.cutoff, round(100 * best.value)) == papers
        cases.append(Case(f"against {against}", f"{best.cutoff} earns {best.value}", holds))
    return Claim(
        id="fifty_cards",
        title="Fifty cards",
        source=SOURCE,
        claim="With 50 cards, the best cutoff against 1 is 14, and the best against 50 is 1.",
        quote="the peak puts Alice’s best cutoff at 14, which earns her about 13 cents per hand",
        quoted_from="Reading the Room",
        paper="14 earns 0.13; 1 earns 0.94",
        rule="Each best cutoff is the paper's, and so is its payoff to two decimals.",
        measured="; ".join(case.measured for case in cases),
        cases=cases,
    )


def _set_table() -> Claim:
    theory, cases = Theory(3), []
    for own in all_sets(3):
        agree = []
        for other in all_sets(3):
            (p1, p2, p3), (q1, q2, q3) = (theory.probabilities(set(s)) for s in (own, other))
            papers = (4 - 3 * q2 - 3 * q3) * p1 + (2 + 3 * q1 - 3 * q3) * p2 + 3 * (q1 + q2) * p3
            agree.append(6 * theory.payoff(set(own), set(other)) == papers - 4 * q1 - 2 * q2)
        cases.append(_every(_braces(own), agree, "opponents agree"))
    return Claim(
        id="set_table",
        title="Betting sets and bluffs",
        source=SOURCE,
        claim="With three cards, 6E = (4 − 3q₂ − 3q₃)p₁ + (2 + 3q₁ − 3q₃)p₂ + 3(q₁ + q₂)p₃ − 4q₁ "
        "− 2q₂.",
        quote="This formula is linear in each of Alice’s probabilities",
        quoted_from="Rolling Dice",
        paper="a closed form",
        rule="The formula gives each row of the exact table of betting sets. Both are linear in "
        "each probability, so they then agree for every bluffing strategy too.",
        measured=_tally(cases, "rows"),
        cases=cases,
    )


def _cycle() -> Claim:
    papers = [(1, 3), (1, 2, 3), (2, 3), (3,), (1, 3)]
    values = [Fraction(1, 3), Fraction(1, 3), Fraction(1, 6), Fraction(1, 6)]
    ours, cases = [papers[0]], []
    for cards, value in zip(papers[1:], values, strict=True):
        best = Theory(3).best_response(set(ours[-1]))
        texts = f"{_braces(best.cards)} earns {best.value}", f"{_braces(cards)} earns {value}"
        cases.append(Case(f"against {_braces(ours[-1])}", texts[0], texts[0] == texts[1]))
        ours.append(best.cards)
    return Claim(
        id="cycle",
        title="Best responses cycle",
        source=SOURCE,
        claim="With three cards, best responses go round a cycle, earning 1/3, 1/3, 1/6 and 1/6.",
        quote="every best response is itself beaten by the next",
        quoted_from="Rock, Paper, Scissors",
        paper=" → ".join(map(_braces, papers)),
        rule="Each best response and its payoff is the paper's. A best response bets on a tie.",
        measured=" → ".join(map(_braces, ours)),
        cases=cases,
    )


def _no_safe_set() -> Claim:
    cases = []
    for n in _DECKS_OF_SETS:
        theory = Theory(n)
        beaten = [theory.exploitability(set(cards)) > 0 for cards in all_sets(n)]
        cases.append(_every(f"{n} cards", beaten, "sets are beaten"))
    return Claim(
        id="no_safe_set",
        title="No betting set is safe",
        source=SOURCE,
        claim="Every betting set loses to another, with three cards or more.",
        quote="the cycling of betting sets continues for every deck of three or more cards",
        quoted_from="Final CompiledLog",
        scope="The authors offer it as “a well-supported conjecture rather than a theorem”.",
        paper="every deck, unproven",
        rule=f"For each deck up to {_DECKS_OF_SETS[-1]} cards, some set earns more than 0 against "
        "each set. Larger decks are not tried.",
        measured=_tally(cases, "decks"),
        cases=cases,
    )


def _careless_opponent() -> Claim:
    cases = []
    for q in (Fraction(twelfths, 12) for twelfths in range(8)):
        best = Theory(3).best_response([q] * 3)
        holds = (best.cards, best.value) == ((1, 2, 3), 1 - q)
        cases.append(Case(f"q = {q}", f"{_braces(best.cards)} earns {best.value}", holds))
    return Claim(
        id="careless_opponent",
        title="A careless opponent",
        source=SOURCE,
        claim="Against one who bets any of three cards with a chance q below 2/3, it is best to "
        "bet on everything.",
        quote="Alice’s best reply is then to bet on everything whenever q is below two thirds",
        quoted_from="Rolling Dice",
        paper="earns 1 − q",
        rule="For q from 0 to 7/12, the best response bets on every card and earns 1 − q.",
        measured=_tally(cases, "cases"),
        cases=cases,
    )


def _equilibrium() -> Claim:
    theory = Theory(3)
    found, papers = theory.equilibrium(), "(1/3, 1/3, 1)"
    ours = f"({', '.join(map(str, found.probabilities))})"
    how_many = "the only one" if found.is_unique else "one of several"
    return Claim(
        id="equilibrium",
        title="The equilibrium",
        source=SOURCE,
        claim="With three cards, the only equilibrium always bets the 3, and bets each other card "
        "a third of the time.",
        quote="The only stable way to play three cards is to bet on the 3 and to bet on the 1 and "
        "2 each a third of the time.",
        quoted_from="So What?",
        paper=f"{papers}, the only one",
        rule="The exact equilibrium is the paper's, there is no other, and nothing gains on it.",
        measured=f"{ours}, {how_many}",
        cases=[
            _equal("the strategy", ours, papers),
            Case("other equilibria", how_many, found.is_unique),
            _equal("exploitability", theory.exploitability(found.probabilities), 0),
        ],
    )
