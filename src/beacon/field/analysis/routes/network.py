"""A road network as arrays: quick to store, to load and to search."""

import hashlib
import io
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
import rustworkx

from beacon.field.analysis.routes.gazetteer import Gazetteer
from beacon.field.analysis.routes.geojson import Place, Point, Survey, Way
from beacon.field.analysis.routes.geometry import Floats, Indices, Stretches

MAX_NAMESAKES = 100


@dataclass(frozen=True, eq=False)
class Network:
    """Lines meet where they share a position, so that a road on a bridge does not join the one beneath it."""

    nodes: Floats
    edges: Indices
    """Rows of first node, second node and way. The edges of a line follow each other."""
    parts: Indices
    """For each node, the number of the connected part that it lies in."""
    ways: list[Way]
    places: list[Place]

    @classmethod
    def of(cls, survey: Survey) -> Self:
        """The same roads give the same network, in whatever order a file has them."""
        nodes: dict[Point, int] = {}
        ways: dict[Way, int] = {}
        edges = []
        for way, points in sorted(survey.lines):
            index = ways.setdefault(way, len(ways))
            line = [nodes.setdefault(point, len(nodes)) for point in points]
            edges += [(first, second, index) for first, second in pairwise(line)]
        graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
        graph.extend_from_weighted_edge_list(edges)
        parts = np.zeros(len(nodes), dtype=np.int64)
        for number, members in enumerate(rustworkx.connected_components(graph)):
            parts[list(members)] = number
        return cls(np.array(list(nodes)), np.array(edges, np.int64), parts, list(ways), sorted(set(survey.places)))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """What `to_bytes` stored."""
        with np.load(io.BytesIO(data), allow_pickle=False) as stored:
            ways, places = json.loads(stored["names"].tobytes())
            named = [Place(name, (lat, lon)) for name, (lat, lon) in places]
            return cls(stored["nodes"], stored["edges"], stored["parts"], [Way(*way) for way in ways], named)

    def to_bytes(self) -> bytes:
        """The network as the database holds it."""
        file, names = io.BytesIO(), np.frombuffer(self._names(), np.uint8)
        np.savez_compressed(file, nodes=self.nodes, edges=self.edges, parts=self.parts, names=names)
        return file.getvalue()

    def digest(self) -> str:
        """Equal on two nodes that hold the same roads and places."""
        content = self.nodes.astype("<f8").tobytes() + self.edges.astype("<i8").tobytes() + self._names()
        return hashlib.blake2b(content, digest_size=16).hexdigest()

    @cached_property
    def stretches(self) -> Stretches:
        """The edges on the ground."""
        return Stretches(self.nodes[self.edges[:, 0]], self.nodes[self.edges[:, 1]])

    @cached_property
    def names(self) -> Gazetteer[Place | int]:
        """Places, and ways by their index. A road goes by its name and by each of its numbers."""
        roads = [
            (name, index)
            for index, way in enumerate(self.ways)
            for name in (*way.name.split(";"), *way.ref.split(";"))
            if name.strip()
        ]
        return Gazetteer([*((place.name, place) for place in self.places), *roads])

    def ways_named(self, name: str) -> frozenset[int]:
        """The ways of a road."""
        return frozenset(found for found in self.names.find(name) if isinstance(found, int))

    def places_named(self, name: str) -> list[Place]:
        """The places that a name can mean."""
        return [found for found in self.names.find(name) if isinstance(found, Place)]

    def places_meant(self, name: str) -> list[Place]:
        """Those to keep clear of for this name. One that more than a hundred have, such as Well, marks no place."""
        places = self.places_named(name)
        return places if len(places) <= MAX_NAMESAKES else []

    def nearest(self, point: Point, radius_m: float) -> tuple[Point, int] | None:
        """The closest spot on a road within a radius, and that road's way."""
        edges, distances, along = self.stretches.near(point, radius_m)
        if not edges.size:
            return None
        best = int(distances.argmin())
        return self.stretches.at(edges[best], along[best]), int(self.edges[edges[best], 2])

    def lines(self, ways: Collection[int] | None = None) -> Iterator[tuple[Way, list[tuple[float, float]]]]:
        """The roads, or some ways of them, as lines of longitude and latitude."""
        edges = self.edges if ways is None else self.edges[np.isin(self.edges[:, 2], list(ways))]
        first, second, way = edges.T
        breaks = np.flatnonzero((first[1:] != second[:-1]) | (way[1:] != way[:-1])) + 1
        starts, ends = self.nodes[first, ::-1].tolist(), self.nodes[second, ::-1].tolist()
        for start, end in pairwise([0, *breaks.tolist(), len(edges)]):
            yield self.ways[way[start]], [*starts[start:end], ends[end - 1]]

    def _names(self) -> bytes:
        return json.dumps([self.ways, self.places]).encode()
