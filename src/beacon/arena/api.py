"""The HTTP routes."""

from importlib.metadata import version
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse
from pydantic_core import to_json

from beacon.arena import report
from beacon.arena.analysis import Comparison, Period, compare
from beacon.arena.argdown import to_argdown
from beacon.arena.debate import DebateResult
from beacon.arena.history import TrainConfig, TrainHistory
from beacon.arena.observations import MAX_BYTES, Observation
from beacon.arena.reading.facts import facts_in
from beacon.arena.reading.prose import passages_in
from beacon.arena.schemas import (
    Added,
    Debate,
    Deleted,
    Document,
    Extracted,
    Health,
    NewObservations,
    NewProfile,
    NewTree,
    Staked,
    Staking,
    Training,
    WholeTree,
)
from beacon.arena.tendencies import AgentSet
from beacon.arena.trees import RULINGS, Action, Tree
from beacon.arena.views import Profile, TreeSummary, nested_json
from beacon.arena.workspace import Workspace
from beacon.arena.world import WorldModel
from beacon.core.errors import BeaconError, InvalidInput, NotFound
from beacon.core.extras import DISTRIBUTION
from beacon.core.files import require_size
from beacon.core.web import new_app

MAX_COPIED_BYTES = 16 << 20


class BadRequest(BeaconError):
    """A well-formed request that cannot be met."""

    status = 400


def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


Space = Annotated[Workspace, Depends(_workspace)]
pages, users = APIRouter(), APIRouter(prefix="/users/{user_id}")


def create_app(workspace: Workspace) -> FastAPI:
    """The application, on a workspace that is open."""
    app = new_app(title="Beacon arena")
    app.state.workspace = workspace
    app.include_router(pages)
    app.include_router(users)
    return app


@pages.get("/health")
def health(space: Space) -> Health:
    """`firestore` is whether profiles are kept there."""
    in_firestore = space.settings.arena_storage == "firestore"
    return Health(status="healthy", firestore=in_firestore, version=version(DISTRIBUTION))


@pages.get("/", response_class=HTMLResponse)
def index(space: Space) -> str:
    """A link to each profile's report."""
    return report.index(space.names())


@users.get("/report", response_class=HTMLResponse)
def get_report(user_id: str, space: Space) -> HTMLResponse:
    """The report, in which rulings are saved."""
    return HTMLResponse(report.render(space.load(user_id), served=True), headers={"x-frame-options": "DENY"})


@users.get("/argdown", response_class=PlainTextResponse)
def get_argdown(user_id: str, space: Space) -> str:
    """The trees in Argdown."""
    return to_argdown(space.load(user_id))


@users.post("/profile")
def create_profile(user_id: str, body: NewProfile, space: Space) -> Profile:
    """Make a profile, with the seven drives unless other tendencies are given."""
    new = WorldModel(body.name, agents=AgentSet(body.tendencies), metadata=body.metadata or {}, id=user_id)
    with space.editing(user_id, new) as model:
        if model is not new:
            raise BadRequest(f"there is a profile {user_id!r} already")
    return Profile.of(model)


@users.get("/profile")
def get_profile(user_id: str, space: Space, period: Period | None = None) -> Profile:
    """The allocations: in all, by context and over time."""
    return Profile.of(space.load(user_id), period)


@users.delete("/profile")
def delete_profile(user_id: str, space: Space) -> Deleted:
    """Delete a profile with all that is cached of it."""
    space.delete(user_id)
    return Deleted(status="deleted")


@users.get("/compare/{other_id}")
def compare_profiles(user_id: str, other_id: str, space: Space) -> Comparison:
    """How alike two profiles are."""
    return compare(space.load(user_id), space.load(other_id))


@users.post("/observations")
def add_observations(user_id: str, body: NewObservations, space: Space) -> Added:
    """Add single facts."""
    given = [Observation(content=each) if isinstance(each, str) else each for each in body.observations]
    for observation in given:
        observation.source_id = observation.source_id or (body.source_name or "api")[:MAX_BYTES]
    with space.editing(user_id) as model:
        added = model.observations.add_many(given)
    return Added(added=added, total_observations=len(model.observations))


@users.post("/observations/extract")
def extract_observations(user_id: str, body: Document, space: Space) -> Extracted:
    """Add the facts of some prose."""
    with space.editing(user_id) as model:
        facts = facts_in(passages_in(body.document, body.source_name, body.dates), body.source_name, space.settings)
        if not facts.observations:
            raise InvalidInput("the document holds no observations: it needs statements")
        metadata = body.source_metadata or {}
        copied = len(to_json(metadata)) * len(facts.observations)
        require_size(copied, "source_metadata, copied to each observation,", MAX_COPIED_BYTES)
        tagged = (
            Observation(**each.model_dump(exclude_none=True) | {"metadata": metadata | each.metadata})
            for each in facts.observations
        )
        added = model.observations.add_many(tagged)
    return Extracted(
        new_observations=added,
        duplicates=len(facts.observations) - added,
        total_observations=len(model.observations),
        engine=facts.engine,
        dropped=facts.dropped,
    )


@users.get("/observations")
def list_observations(
    user_id: str, space: Space, limit: Annotated[int, Query(ge=0)] = 100, offset: Annotated[int, Query(ge=0)] = 0
) -> list[Observation]:
    """In the order of their arrival."""
    return space.load(user_id).observations.all()[offset : offset + limit]


@users.post("/trees")
def create_tree(user_id: str, body: NewTree, space: Space) -> TreeSummary:
    """Make a claim that is no tendency's, to stake on."""
    tree = Tree(body.root_value, body.description or "", rule=body.rule)
    with space.editing(user_id) as model:
        model.trees.add(tree)
    return TreeSummary.of(tree)


@users.get("/trees")
def list_trees(user_id: str, space: Space) -> list[TreeSummary]:
    """Every tree, without its nodes."""
    return [TreeSummary.of(tree) for tree in space.load(user_id).trees]


@users.get("/trees/{tree_id}", response_model=WholeTree)
def get_tree(user_id: str, tree_id: str, space: Space) -> Response:
    """A tree with its nodes nested under `root_node`."""
    return Response(nested_json(space.load(user_id).trees.get(tree_id)), media_type="application/json")


@users.post("/trees/{tree_id}/stake")
def stake(user_id: str, tree_id: str, space: Space, body: Staking | None = None) -> Staked:
    """Judge observations against a tree's claim: by default all of them."""
    body = body or Staking()
    with space.editing(user_id) as model:
        tree = model.trees.get(tree_id)
        wanted = None if body.observation_ids is None else set(body.observation_ids)
        chosen = [each for each in model.observations if wanted is None or each.id in wanted]
        if not chosen:
            raise BadRequest("there are no observations to stake: add some, or check their ids")
        if unknown := (wanted or set()) - {each.id for each in chosen}:
            raise NotFound(f"there is no observation {min(unknown)}")
        tree = space.stake(model, tree, chosen, body.anchor_threshold)
    depths = {node.observation_id: depth for node, _, depth in tree.root_node.walk()}
    placed = [depths[each.id] for each in chosen if each.id in depths]
    return Staked(
        anchors=placed.count(1),
        relational_nodes=len(placed) - placed.count(1),
        skipped=len(chosen) - len(placed),
        tree_score=tree.score,
        tree_depth=tree.depth(),
    )


@users.post("/trees/{tree_id}/nodes/{node_id}/{action}")
def overrule(user_id: str, tree_id: str, node_id: str, action: Action, space: Space) -> TreeSummary:
    """Strike, flip or restore a stake."""
    with space.editing(user_id) as model:
        model.overrule(tree_id, node_id, RULINGS[action])
    return TreeSummary.of(model.trees.get(tree_id))


@users.post("/debate")
def debate(user_id: str, space: Space, body: Debate | None = None) -> DebateResult:
    """Hold a debate."""
    return space.debate(user_id, **dict(body or Debate()))


@users.post("/train")
def train(user_id: str, space: Space, body: Training | None = None) -> TrainHistory:
    """Train and validate."""
    body = body or Training()
    config = TrainConfig(**body.model_dump(exclude_unset=True, exclude={"rule", "resume"}))
    return space.train(user_id, config, body.rule, resume=body.resume)
