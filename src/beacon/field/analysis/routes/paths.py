"""The quickest paths between two points of a network, with some of it closed."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
import rustworkx

from beacon.field.analysis.routes.geojson import Point
from beacon.field.analysis.routes.geometry import Floats, Indices, Stretches, lengths_m
from beacon.field.analysis.routes.hazards import Closure
from beacon.field.analysis.routes.network import Network
from beacon.field.forms.reroute import LineString, Route
from beacon.field.grids import distance_m

MAX_OFF_ROAD_M = 5000
ROAD_CHOICE_M = 150
"""A grid is not exact, so a road this much further away than the nearest can be the one that is meant."""
AT_NODE_M = 25
STUB_M = 75
"""A route's name list leaves out a first or last road that it is on for less than this."""
ROUTES = 3
SEARCHES = 4
LONGEST_DETOUR = 3.0
LEAST_DIFFERENCE = 0.2
"""An alternative takes at most `LONGEST_DETOUR` times as long, and this share of it lies on no other route."""


class Access(NamedTuple):
    """Where a point joins the roads."""

    edge: int
    along: float
    point: Point
    off_road_m: float


class RoadGraph:
    """A network with an arc for each direction in which an edge can be driven."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.oneway = np.array([way.oneway for way in network.ways])
        self.kmh = np.array([way.kmh for way in network.ways])
        two_way = np.flatnonzero(~self.oneway[network.edges[:, 2]])
        self.arcs = np.concatenate((network.edges, network.edges[two_way][:, [1, 0, 2]]))
        self.edge_of_arc = np.concatenate((np.arange(len(network.edges)), two_way))
        self.metres = lengths_m(network.stretches.starts, network.stretches.ends)[self.edge_of_arc]

    @cached_property
    def graph(self) -> "rustworkx.PyDiGraph[int, int]":
        """Each node and each arc carries its own index."""
        graph: rustworkx.PyDiGraph[int, int] = rustworkx.PyDiGraph()
        graph.add_nodes_from(range(len(self.network.nodes)))
        tails, heads, _ = self.arcs.T.tolist()
        graph.add_edges_from(list(zip(tails, heads, range(len(tails)), strict=True)))
        return graph

    def accesses(self, point: Point, closed_ways: set[int]) -> dict[int, Access]:
        """The best way onto each connected part that lies about as near as the nearest road: an open road if any."""
        network = self.network
        edges, distances, along = network.stretches.near(point, MAX_OFF_ROAD_M)
        close = np.flatnonzero(distances <= distances.min(initial=math.inf) + ROAD_CHOICE_M)
        tails, _, ways = network.edges[edges[close]].T
        order = np.lexsort((distances[close], np.isin(ways, list(closed_ways))))
        parts, firsts = np.unique(network.parts[tails[order]], return_index=True)
        return {
            int(part): Access(int(edges[i]), along[i], network.stretches.at(edges[i], along[i]), distances[i])
            for part, i in zip(parts, close[order[firsts]], strict=True)
        }


class Trip:
    """One search. The graph gets a node at each end of the trip, so that it can start and end in mid-edge."""

    def __init__(self, roads: RoadGraph, start: Access, end: Access) -> None:
        network = self._network = roads.network
        self._start = start.point
        self._nodes = np.concatenate((network.nodes, [start.point, end.point]))
        self._ends, pieces, split = self._split(roads, start, end)
        self._arcs = np.concatenate((roads.arcs, pieces))
        self._graph = roads.graph.copy()
        self._graph.add_nodes_from(range(len(network.nodes), len(self._nodes)))
        self._graph.add_edges_from([(a, b, len(roads.arcs) + i) for i, (a, b, _) in enumerate(pieces.tolist())])
        self._stretches = Stretches(self._nodes[self._arcs[:, 0]], self._nodes[self._arcs[:, 1]])
        self._metres = np.concatenate((roads.metres, lengths_m(self._nodes[pieces[:, 0]], self._nodes[pieces[:, 1]])))
        self._minutes = self._metres / 1000 / roads.kmh[self._arcs[:, 2]] * 60
        self._minutes[np.flatnonzero(np.isin(roads.edge_of_arc, split))] = math.inf
        straight_km = lengths_m(self._nodes, self._nodes[self._ends[1:]]) / 1000
        self._least_minutes_left = (straight_km / roads.kmh.max() * 60).tolist()

    def closed_by(self, closure: Closure) -> Indices:
        """The arcs that a closure takes away. Who starts near a threat may still drive away from it."""
        if closure.centre is None:
            return np.flatnonzero(np.isin(self._arcs[:, 2], list(closure.ways)))
        arcs, _, _ = self._stretches.near(closure.centre, closure.radius_m)
        if closure.type != "route_blocked" and closure.surrounds(self._start):
            return arcs[~self._stretches.leading_away(arcs, closure.centre)]
        return arcs

    def least_km_over(self, arcs: Indices) -> float:
        """No route that uses one of these arcs is shorter than this."""
        tails, heads = self._stretches.starts[arcs], self._stretches.ends[arcs]
        metres = lengths_m(self._nodes[-2:-1], tails) + self._metres[arcs] + lengths_m(heads, self._nodes[-1:])
        return float(metres.min(initial=math.inf)) / 1000

    def routes(self, closed: Sequence[Indices] = (), most: int = ROUTES) -> list[Route]:
        """The quickest route, then others that really differ: each search makes the arcs of the last one dearer."""
        costs = self._minutes.copy()
        for arcs in closed:
            costs[arcs] = math.inf
        kept: list[Indices] = []
        for _ in range(SEARCHES):
            path = self._cheapest(costs)
            if path is None:
                break
            if not kept or self._is_alternative(path, kept):
                kept.append(path)
            if len(kept) == most:
                break
            costs[path] *= 2
        return sorted(map(self._route, kept), key=lambda route: route.minutes)

    def _split(self, roads: RoadGraph, *accesses: Access) -> tuple[list[int], Indices, list[int]]:
        """The trip's two nodes, the arcs that lead to and from them, and the edges that those arcs replace."""
        ends, stops = [], defaultdict[int, list[tuple[float, int]]](list)
        for own_node, access in enumerate(accesses, start=len(self._network.nodes)):
            node = int(self._network.edges[access.edge, round(access.along)])
            if distance_m(tuple(self._nodes[node]), access.point) > AT_NODE_M:
                node = own_node
                stops[access.edge].append((access.along, node))
            ends.append(node)
        pieces = []
        for edge, inner in stops.items():
            first, second, way = self._network.edges[edge].tolist()
            for a, b in pairwise([first, *(node for _, node in sorted(inner)), second]):
                pieces += [(a, b, way)] if roads.oneway[way] else [(a, b, way), (b, a, way)]
        return ends, np.array(pieces, np.int64).reshape(-1, 3), list(stops)

    def _cheapest(self, costs: Floats) -> Indices | None:
        source, target = self._ends
        if source == target:
            return np.array([], np.int64)
        cost = costs.tolist().__getitem__
        try:
            # Its Dijkstra copies a path for every node that it reaches, and takes twice as long.
            nodes = rustworkx.digraph_astar_shortest_path(
                self._graph, source, target.__eq__, cost, self._least_minutes_left.__getitem__
            )
        except rustworkx.NoPathFound:
            return None
        path = np.array([min(self._graph.get_all_edge_data(a, b), key=cost) for a, b in pairwise(nodes)])
        return path if np.isfinite(costs[path]).all() else None

    def _is_alternative(self, path: Indices, kept: list[Indices]) -> bool:
        own_m = self._metres[path[~np.isin(path, np.concatenate(kept))]].sum()
        quick_enough = self._minutes[path].sum() <= LONGEST_DETOUR * self._minutes[kept[0]].sum()
        return bool(quick_enough and own_m > LEAST_DIFFERENCE * self._metres[path].sum())

    def _route(self, path: Indices) -> Route:
        ways = self._network.ways
        legs = [
            (label, self._metres[list(arcs)].sum())
            for label, arcs in groupby(path, key=lambda arc: ways[self._arcs[arc, 2]].label)
        ]
        driven = [leg for i, leg in enumerate(legs) if leg[1] >= STUB_M or 0 < i < len(legs) - 1] or legs
        nodes = [self._ends[0], *self._arcs[path[:-1], 1], self._ends[1]]
        return Route(
            roads=[label for label, _ in groupby(label for label, _ in driven if label)],
            km=round(self._metres[path].sum() / 1000, 3),
            minutes=round(self._minutes[path].sum(), 2),
            geometry=LineString(coordinates=self._nodes[nodes, ::-1].round(7).tolist()),
        )
