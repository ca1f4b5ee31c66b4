"""The tagger: a pretrained MiniLM encoder that also sees the rules' features, with a head for each question."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from beacon.field.reader import labels
from beacon.field.reader.features import COLUMN_SIZES
from beacon.field.reader.vocabulary import CLASSES

WIDTH, LAYERS, HEADS, POSITIONS = 384, 6, 12, 512
LINK_WIDTH = 64
DISTANCES = (-40, -24, -16, -11, -8, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 9, 12, 17, 25, 41)
STEPS = (-3, -2, -1, 0, 1, 2, 3, 4)
RELATIONS = len(DISTANCES) + 2 * len(STEPS) + 2
OUTPUTS = {
    "roles": len(labels.ROLES),
    "begins": 2,
    "scopes": len(labels.SCOPES),
    "classes": len(CLASSES) + 1,
    "topics": len(labels.TOPICS),
}
_PRETRAINED_NAMES = {
    "attention.output.dense": "merge",
    "attention.output.LayerNorm": "attention_norm",
    "intermediate.dense": "widen",
    "output.dense": "narrow",
    "output.LayerNorm": "norm",
}


def _dropout(values: Tensor, training: bool) -> Tensor:
    """One mask for all tokens of a message: drawing one for each would take a fifth of a CPU's time."""
    if not training:
        return values
    return values * functional.dropout(torch.ones_like(values[:, :1]), 0.1)


class Layer(nn.Module):
    """A BERT layer whose attention has a learned bias for how two tokens stand to each other."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, 3 * WIDTH)
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.attention_norm = nn.LayerNorm(WIDTH, 1e-12)
        self.widen = nn.Linear(WIDTH, 4 * WIDTH)
        self.narrow = nn.Linear(4 * WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.relation_bias = nn.Parameter(torch.zeros(HEADS, RELATIONS))

    def forward(self, states: Tensor, relations: Tensor, padding: Tensor) -> Tensor:
        batch, length, _ = states.shape
        query, key, value = (
            self.project(states).view(batch, length, 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4).unbind(0)
        )
        bias = (self.relation_bias.expand(batch, -1, -1) @ relations).view(batch, HEADS, length, length)
        scores = (query / math.sqrt(WIDTH // HEADS)) @ key.transpose(2, 3) + bias
        mixed = ((scores + padding.to(scores.dtype)).softmax(-1) @ value).transpose(1, 2).reshape(batch, length, WIDTH)
        states = self.attention_norm(states + _dropout(self.merge(mixed), self.training))
        hidden = functional.gelu(self.widen(states))
        output: Tensor = self.norm(states + _dropout(self.narrow(hidden), self.training))
        return output


class Network(nn.Module):
    """Gives the `OUTPUTS` for each row, the topics present in the message, and the links between picked rows."""

    def __init__(self, pieces: int) -> None:
        super().__init__()
        # Frozen, so that words which training never shows stay comparable with those it does.
        self.pieces = nn.Embedding(pieces, WIDTH).requires_grad_(False)
        self.positions = nn.Embedding(POSITIONS, WIDTH).requires_grad_(False)
        self.columns = nn.ModuleList(
            nn.Embedding.from_pretrained(torch.zeros(size, WIDTH), freeze=False) for size in COLUMN_SIZES
        )
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.neighbours = nn.Linear(3 * WIDTH, WIDTH)
        self.summary = nn.Linear(WIDTH, WIDTH)
        self.tag_head = nn.Linear(WIDTH, sum(OUTPUTS.values()))
        self.present_head = nn.Linear(WIDTH, len(labels.TOPICS))
        self.link_ends = nn.Linear(WIDTH, 6 * LINK_WIDTH)
        self.link_relations = nn.Linear(RELATIONS, LINK_WIDTH)
        self.link_head = nn.Linear(LINK_WIDTH, 2)

    def forward(self, rows: Tensor, picks: Tensor) -> tuple[Tensor, ...]:
        padding = (rows[:, :, 0] == 0) * -1e4
        positions = torch.arange(rows.shape[1])
        if self.training and rows.shape[1] < 200:  # or only long messages would train the later positions
            positions = positions + (positions > 0) * torch.randint(200 - rows.shape[1], (len(rows), 1)) * (
                torch.rand(len(rows), 1) < 0.2
            )
        states = self.pieces(rows[:, :, 0]) + self.positions(positions)
        for n, column in enumerate(self.columns, 1):
            states = states + column(rows[:, :, n])
        words = states = _dropout(self.norm(states), self.training)
        relations = _relations(rows).flatten(1, 2).transpose(1, 2)
        for layer in self.layers:
            states = layer(states, relations, padding[:, None, None])
        # A short way from each word and its neighbours to the heads: what a word alone tells is learned at once.
        beside = functional.pad(words * (rows[:, :, :1] > 0), (0, 0, 1, 1))
        local = self.neighbours(torch.cat([beside[:, :-2], words, beside[:, 2:]], -1))
        hidden = functional.gelu(self.summary(states) + local)
        present = (self.present_head(hidden) + padding[:, :, None]).amax(1)
        picked = (values.gather(1, picks[:, :, None].expand(-1, -1, values.shape[2])) for values in (states, rows))
        return (*self.tag_head(hidden).split(list(OUTPUTS.values()), -1), present, self._links(*picked))

    def _links(self, states: Tensor, rows: Tensor) -> Tensor:
        left, right, *ends = self.link_ends(states).split(LINK_WIDTH, -1)
        added = self.link_head(
            functional.relu(left[:, :, None] + right[:, None] + self.link_relations(_relations(rows)))
        )
        multiplied = torch.stack([ends[0] @ ends[1].transpose(1, 2), ends[2] @ ends[3].transpose(1, 2)], -1)
        scores: Tensor = added + multiplied / math.sqrt(LINK_WIDTH)
        return scores

    def load_pretrained(self, weights: dict[str, Tensor], kept_pieces: list[int]) -> None:
        """Take over the encoder's weights, with only some of its word pieces."""
        own = {
            "pieces.weight": weights["embeddings.word_embeddings.weight"][kept_pieces],
            "positions.weight": weights["embeddings.position_embeddings.weight"]
            + weights["embeddings.token_type_embeddings.weight"][0],
        }
        for kind in ("weight", "bias"):
            own[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
            for n in range(LAYERS):
                theirs = f"encoder.layer.{n}"
                own[f"layers.{n}.project.{kind}"] = torch.cat(
                    [weights[f"{theirs}.attention.self.{name}.{kind}"] for name in ("query", "key", "value")]
                )
                own |= {
                    f"layers.{n}.{ours}.{kind}": weights[f"{theirs}.{name}.{kind}"]
                    for name, ours in _PRETRAINED_NAMES.items()
                }
        self.load_state_dict(own, strict=False)


def _relations(rows: Tensor) -> Tensor:
    """For each pair of rows: how many tokens, clauses and sentences apart they are, and if they are one word."""
    places = rows[:, :, -4:].float()
    token, clause, sentence, word = (places[:, None] - places[:, :, None]).split(1, -1)

    def band(distance: Tensor, edges: tuple[int, ...]) -> Tensor:
        return (distance >= torch.tensor(edges).float()) & (distance < torch.tensor([*edges[1:], 10**6]).float())

    bands = [band(token, DISTANCES), band(clause, STEPS), band(sentence, STEPS), (word == 0) & (token != 0), token > 0]
    relations = torch.cat(bands, -1)
    return relations.bfloat16() if torch.is_autocast_enabled("cpu") else relations.float()
