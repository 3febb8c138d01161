"""The layers. The numbers in brackets are the paper's equations."""

import numpy as np
import torch
from torch import Tensor, nn

from mlncoref.knowledge.network.batches import BUCKETS, DISTANCES, Batch, Indices
from mlncoref.knowledge.network.scoring import Array
from mlncoref.knowledge.network.settings import Settings

_DROPOUT = 0.2
_INPUT_DROPOUT = 0.3
_KNOWLEDGE = 32  # dimensions of a triplet, and of the layers that attend to it
_FEATURE = 20
_NEVER = -1e9


class Dropout(nn.Module):
    """One random byte for each value. PyTorch's own took a fifth of the training time."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.below = round(256 * rate)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.below:
            return values
        draws = torch.empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.uint8)[: values.numel()].view(values.shape) >= self.below
        return values * kept.float().mul_(256 / (256 - self.below))


def _after_first_layer(size: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.ReLU(), nn.Linear(size, size), nn.ReLU(), Dropout(dropout), nn.Linear(size, 1)
    )


def _feed_forward(inputs: int, size: int) -> nn.Sequential:
    """Two hidden layers and one score."""
    return nn.Sequential(nn.Linear(inputs, size), _after_first_layer(size, _DROPOUT))


class SpanLayer(nn.Module):
    """First state, last state, attended words and length (2 to 4), projected to `hidden`.

    The projection is applied to each part before it is gathered, which is the same and cheaper.
    """

    def __init__(self, inputs: int, settings: Settings) -> None:
        super().__init__()
        size = 2 * settings.lstm
        self.words = nn.Sequential(Dropout(_INPUT_DROPOUT), nn.Linear(inputs, size))
        self.rightwards = nn.LSTM(size, settings.lstm)
        self.leftwards = nn.LSTM(size, settings.lstm)
        self.alpha = _feed_forward(size, settings.hidden)
        self.first, self.last, self.inside = (nn.Linear(size, settings.hidden) for _ in range(3))
        self.length = nn.Embedding(BUCKETS, settings.hidden)
        nn.init.normal_(self.length.weight, std=0.1)
        self.dropout = Dropout(_DROPOUT)

    def forward(self, batch: Batch) -> Tensor:
        words = self.words(torch.from_numpy(np.concatenate(batch.passage.words)).float())
        states = self.dropout(self._states(words, [len(rows) for rows in batch.passage.words]))
        first, last = torch.from_numpy(batch.spans).T
        inside = first[:, None] + torch.arange(int((last - first).max()) + 1)
        outside = inside > last[:, None]
        inside = inside.masked_fill(outside, 0)
        weights = self.alpha(states)[:, 0][inside].masked_fill(outside, _NEVER).softmax(1)
        attended = nn.functional.embedding_bag(
            inside, self.inside(words), mode="sum", per_sample_weights=weights
        )
        ends = self.first(states).index_select(0, first) + self.last(states).index_select(0, last)
        spans: Tensor = self.dropout(ends + attended + self.length(torch.from_numpy(batch.widths)))
        return spans

    def _states(self, words: Tensor, lengths: list[int]) -> Tensor:
        """A BiLSTM over each sentence. On a CPU, two padded passes beat one packed pass."""
        sentence = torch.repeat_interleave(torch.tensor(lengths))
        ahead = torch.cat([torch.arange(length) for length in lengths])
        behind = torch.tensor(lengths)[sentence] - 1 - ahead
        empty = words.new_zeros(max(lengths) * len(lengths), words.shape[1])
        halves = []
        for lstm, step in ((self.rightwards, ahead), (self.leftwards, behind)):
            place = step * len(lengths) + sentence
            padded = empty.index_copy(0, place, words).view(max(lengths), len(lengths), -1)
            halves.append(lstm(padded)[0].flatten(0, 1).index_select(0, place))
        return torch.cat(halves, 1)


class KnowledgeAttention(nn.Module):
    """Weighs a span's triplets, given the candidate and the pronoun together (5, 6)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.pair = nn.Linear(2 * size, _KNOWLEDGE)
        self.triplet = nn.Linear(_KNOWLEDGE, _KNOWLEDGE, bias=False)
        self.beta = _after_first_layer(_KNOWLEDGE, 0.0)

    def forward(self, query: Tensor, triplets: Tensor, slots: Tensor) -> tuple[Tensor, Tensor]:
        pair, slot = (slots >= 0).nonzero().T
        own = slots[pair, slot]
        beta = self.beta(query.index_select(0, pair) + self.triplet(triplets).index_select(0, own))
        weights = query.new_full(slots.shape, _NEVER).index_put((pair, slot), beta[:, 0]).softmax(1)
        weighted = weights[pair, slot, None] * triplets.index_select(0, own)
        return query.new_zeros(len(slots), _KNOWLEDGE).index_add(0, pair, weighted), weights


class Layers(nn.Module):
    """The mention score plus the pair score (7)."""

    def __init__(self, word_size: int, tail_size: int, settings: Settings) -> None:
        super().__init__()
        self.settings, self.tail_size = settings, tail_size
        self.spans = SpanLayer(word_size, settings)
        self.distance = nn.Embedding(DISTANCES, _FEATURE)
        size = settings.hidden + _KNOWLEDGE * settings.knowledge
        self.mention = _feed_forward(size, settings.hidden)
        self.pair = _feed_forward(3 * size + _FEATURE, settings.hidden)
        if settings.knowledge:
            self.tails = nn.Sequential(Dropout(_DROPOUT), nn.Linear(tail_size, _KNOWLEDGE))
            if settings.attention:
                self.attention = KnowledgeAttention(settings.hidden)
            else:
                self.concatenated = nn.Linear(settings.triplets * _KNOWLEDGE, _KNOWLEDGE)

    def forward(self, batch: Batch, pairs: Indices) -> tuple[Tensor, ...]:
        """The scores of these pairs; then any attention for the candidate and for the pronoun."""
        _, candidate, pronoun, distance, _ = torch.from_numpy(pairs).T
        spans = self.spans(batch)
        own, other = spans.index_select(0, candidate), spans.index_select(0, pronoun)
        weights: tuple[Tensor, ...] = ()
        if self.settings.knowledge:
            # A last row of zeros, for the empty slots.
            tails = np.stack([*batch.tails, np.zeros(self.tail_size, np.float16)])
            triplets = self.tails(torch.from_numpy(tails).float())
            slots = torch.from_numpy(batch.slots)
            if self.settings.attention:
                query = self.attention.pair(torch.cat([own, other], 1))
                both = [self.attention(query, triplets, slots[s]) for s in (candidate, pronoun)]
                known, weights = zip(*both, strict=True)
            else:
                joined = self.concatenated((triplets[slots] * (slots >= 0)[..., None]).flatten(1))
                known = joined.index_select(0, candidate), joined.index_select(0, pronoun)
            own, other = torch.cat([own, known[0]], 1), torch.cat([other, known[1]], 1)
        pair = torch.cat([own, other, own * other, self.distance(distance)], 1)
        return (self.mention(own) + self.pair(pair))[:, 0], *weights

    def judge(self, batch: Batch) -> list[Array]:
        """The same for all of the batch's pairs, outside training."""
        self.eval()
        with torch.inference_mode():
            return [part.double().numpy() for part in self(batch, batch.pairs)]


def marginal_loss(scores: Tensor, pairs: Indices) -> Tensor:
    """Minus the log of the right candidates' share (1), with a dummy that scores 0.

    The dummy is the right answer where no right mention is among the candidates.
    """
    item, correct = torch.from_numpy(pairs[:, 0]), torch.from_numpy(pairs[:, 4] > 0)
    own = item == torch.from_numpy(np.unique(pairs[:, 0]))[:, None]
    right = own & correct
    dummy = scores.new_zeros(len(own), 1)
    everything = torch.cat([torch.where(own, scores, _NEVER), dummy], 1)
    wanted = torch.where(right, scores, _NEVER)
    wanted = torch.cat([wanted, dummy.masked_fill(right.any(1, keepdim=True), _NEVER)], 1)
    return (everything.logsumexp(1) - wanted.logsumexp(1)).mean()
