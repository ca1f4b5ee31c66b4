"""Propose, stake, resolve."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from beacon.arena import likeness
from beacon.arena.allocation import Bounds, Update, step
from beacon.arena.cache import Cache
from beacon.arena.evidence import Evidence
from beacon.arena.judges import configured_judge
from beacon.arena.judges.base import Claim, Judge
from beacon.arena.observations import Observation, digest_of
from beacon.arena.settings import ArenaSettings
from beacon.arena.tendencies import AgentSet, Allocations, Name
from beacon.arena.trees import Rule, TreeStore
from beacon.arena.validation import tally
from beacon.core.console import note
from beacon.core.errors import Conflict, InvalidInput

Progress = Callable[[str, int, int], None]
"""Is told what is being done, how much of it is done, and of how much."""

PROPOSAL_SAMPLE = 30
MAX_ROUNDS = 1000


class DebateResult(BaseModel):
    """How a debate came out. There is no `winner` if no claim has more for it than against it."""

    claims: list[Claim]
    total_stakes: int
    winner: Name | None
    scores: dict[Name, float]
    allocations: Allocations
    allocation_changes: dict[Name, float]
    judge: str
    likeness: str
    """What told near-duplicates."""


class Arena:
    """Holds debates before one judge: by default the configured language model, or else the local models.

    Judgements are cached in `work_dir`, which by default lies in the home folder.
    """

    def __init__(
        self,
        judge: Judge | None = None,
        *,
        rule: Rule = "plain",
        work_dir: Path | str | None = None,
        settings: ArenaSettings | None = None,
        progress: Progress | None = None,
    ) -> None:
        if rule not in ("plain", "energy"):
            raise InvalidInput(f"there is no rule {rule!r}: choose plain or energy")
        self.settings = settings or ArenaSettings.load()
        self.judge = judge or configured_judge(self.settings)
        self.rule = rule
        self.work_dir = Path(work_dir or self.settings.folder / "cache")
        self.progress: Progress = progress or (lambda task, done, total: None)

    def run_full_debate(
        self,
        observations: Iterable[Observation],
        agents: AgentSet,
        rounds: int = 1,
        learning_rate: float = 0.1,
        verbose: bool = False,
        update: Update = "linear",
    ) -> tuple[TreeStore, DebateResult]:
        """Give each tendency a claim and its tree, and move the agents' allocations once for each round."""
        if not (1 <= rounds <= MAX_ROUNDS and 0 <= learning_rate <= 1):
            raise InvalidInput(f"a debate needs 1 to {MAX_ROUNDS:,} rounds, and a learning rate from 0 to 1")
        observations = list(observations)
        evidence = hear(self, observations, propose(self, observations, agents))
        trees = evidence.trees(self.rule)
        backing = {tree.id: tree.backing for tree in trees}
        before = after = agents.allocations
        for _ in range(rounds):
            after = step(after, backing, learning_rate, update, Bounds.among(len(agents)))
        agents.allocate(after)
        result = DebateResult(
            claims=list(evidence.claims),
            total_stakes=tally(agents, trees, observations),
            winner=winner_of(backing),
            scores={tree.id: tree.score for tree in trees},
            allocations=after,
            allocation_changes={name: after[name] - before[name] for name in after},
            judge=evidence.judge,
            likeness=evidence.likeness.engine,
        )
        if verbose:
            note(f"{result.total_stakes} stakes, judged by {result.judge}. Winner: {result.winner or 'none'}.")
        return trees, result


def propose(arena: Arena, observations: Sequence[Observation], agents: AgentSet) -> list[Claim]:
    """Each tendency's claim: the one that it has, else the judge's, which it then keeps, else its template."""
    _require(observations)
    proposed: list[Claim] = []
    if silent := [agent for agent in agents if not agent.claim]:
        count = min(len(observations), PROPOSAL_SAMPLE)
        sample = [observations[place * len(observations) // count].content for place in range(count)]
        key = digest_of(arena.judge.name, *sample, *(agent.tendency + agent.description for agent in silent))
        stored = TypeAdapter(list[Claim])
        with closing(Cache(arena.work_dir)) as cache:
            if known := cache.results("claims").get(key):
                proposed = stored.validate_json(known)
            elif proposed := arena.judge.propose(sample, silent):
                cache.add_results("claims", {key: stored.dump_json(proposed)})
    for claim in proposed:
        agents.get(claim.tendency).claim = claim.text
    reasons = {claim.tendency: claim.reasoning for claim in proposed}
    return [
        Claim(agent.tendency, agent.argues, reasons.get(agent.tendency) or agent.description, tuple(agent.cues))
        for agent in agents
    ]


def hear(arena: Arena, observations: Sequence[Observation], claims: Sequence[Claim]) -> Evidence:
    """Have each observation judged against each claim, unless that has been done."""
    _require(observations)
    texts = [observation.content for observation in observations]
    digests = [observation.digest for observation in observations]
    questions = {claim: digest_of(arena.judge.name, claim.text, *claim.cues) for claim in claims}
    with closing(Cache(arena.work_dir)) as cache:
        _judge_the_rest(arena, dict(zip(texts, digests, strict=True)), questions, cache)
        relevant = [cache.relevant(questions[claim]) for claim in claims]
        alike = likeness.measure(texts, digests, arena.settings.models, cache, partial(arena.progress, "Comparing"))
    judgements = [{number: said[key] for number, key in enumerate(digests) if key in said} for said in relevant]
    return Evidence(observations, claims, judgements, alike, arena.judge.name)


def _judge_the_rest(arena: Arena, digests: dict[str, str], questions: dict[Claim, str], cache: Cache) -> None:
    """Each batch is kept as it comes, so a failure loses none."""
    wanted = set(digests.values())
    unjudged = [(claim, rest) for claim, key in questions.items() if (rest := wanted - cache.judged(key))]
    lacking: dict[tuple[Claim, ...], list[str]] = {}
    for text, digest in digests.items() if unjudged else ():
        if claims := tuple(claim for claim, rest in unjudged if digest in rest):
            lacking.setdefault(claims, []).append(text)
    done, total = 0, sum(map(len, lacking.values()))
    for claims, texts in lacking.items():
        for batch in arena.judge.weigh(texts, claims):
            cache.add_judgements(
                (questions[claim], digests[text], judgement)
                for text, judgements in batch.items()
                for claim, judgement in zip(claims, judgements, strict=True)
            )
            done += len(batch)
            arena.progress("Judging", done, total)


def winner_of(backing: dict[str, float]) -> str | None:
    """The best-backed tendency, if any is backed."""
    best = max(backing, key=backing.__getitem__)
    return best if backing[best] > 0 else None


def _require(observations: Sequence[Observation]) -> None:
    if not observations:
        raise Conflict("there are no observations to debate: add some first, as with `beacon arena add FILE`")
