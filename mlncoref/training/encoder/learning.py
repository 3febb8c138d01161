"""Tuning: the marginal likelihood of each word's right antecedents, window by window."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mlncoref import progress
from mlncoref.context import fetch
from mlncoref.files import atomic_file, cache_folder
from mlncoref.training.encoder.examples import UNKNOWN, Example, shared_states
from mlncoref.training.encoder.layers import Layers
from mlncoref.tuning import scorer
from mlncoref.tuning import words as vocabulary
from mlncoref.tuning.adapter import Weights
from mlncoref.tuning.encoder import TunedEncoder
from mlncoref.tuning.words import Numbers, Words

_STEP = 150  # words asked about in one step, at least
_OPEN = 24  # documents that are read side by side
_RATES = {"up": 2e-3, "down": 4e-4, "scorer": 1.2e-3}
_WARM_UP = 0.04
_DROPOUT = 0.15
_SAVED = 200  # steps between two checkpoints


class _Memory(NamedTuple):
    words: Words
    chains: Numbers
    states: Tensor


class Tuner:
    """Learns an adapter's weights. Run again after a break, it goes on from its last checkpoint."""

    def __init__(self, encoder: TunedEncoder, source: str | None, start: Weights | None) -> None:
        torch.manual_seed(0)
        self._encoder = encoder
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._layers = Layers(fetch.checked(fetch.WEIGHTS, source), encoder.shared, self._device)
        self._memories: dict[int, _Memory] = {}
        self._take(start or {})

    @property
    def weights(self) -> Weights:
        return {name: each.detach().cpu().numpy() for name, each in self._layers.learned.items()}

    def _take(self, weights: Weights | dict[str, Tensor]) -> None:
        """The weights may come from more or fewer tuned layers, which end with the same one."""
        with torch.no_grad():
            for name, own in self._layers.learned.items():
                if name in weights:
                    given = torch.as_tensor(weights[name])
                    if name == "attention":  # rows for each head, first forwards and then back
                        own, given = (each.view(2, -1, each.shape[1]) for each in (own, given))
                        heads = min(own.shape[1], given.shape[1])
                        own, given = own.zero_()[:, -heads:], given[:, -heads:]
                    own.copy_(given)

    def _tensor(self, array: np.typing.NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def losses(self, number: int, example: Example, noisy: bool = True) -> Tensor:
        """For each labelled word of the next window of document `number`."""
        window, chains = example
        words, asked = window.words, window.asked
        shared = self._tensor(shared_states(window, self._encoder)).float()
        top, attention = self._layers(shared, self._tensor(window.rows), noisy)
        features = self._tensor(vocabulary.word_features(words))
        states = torch.cat([top[1:-1], shared[self._tensor(window.ends)], features], 1)
        if memory := self._memories.get(number):
            kept = vocabulary.remembered(memory.words, words)
            words = memory.words.pick(kept) + words
            chains = np.concatenate([memory.chains[kept], chains])
            states = torch.cat([memory.states[kept], states])
        self._memories[number] = _Memory(words, chains, states.detach())
        scores = scorer.scores(
            torch,
            self._layers.learned,
            torch.nn.functional.dropout(states, _DROPOUT, noisy),
            attention,
            self._tensor(vocabulary.pair_features(words, asked, len(window.ends))),
        )
        own, allowed = chains[-asked:], vocabulary.allowed(words, asked)
        right = allowed & (own[:, None] == chains) & (chains >= 0)
        right = np.column_stack([right, ~right.any(1)])
        allowed = np.column_stack([allowed, np.ones(asked, bool)])
        everything, wanted = (
            scores.masked_fill(~self._tensor(mask), -torch.inf).logsumexp(1)
            for mask in (allowed, right)
        )
        losses: Tensor = (everything - wanted)[self._tensor(own != UNKNOWN)]
        return losses

    def learn(self, documents: Sequence[Sequence[Example]], epochs: float) -> None:
        steps = list(_steps(documents, epochs))
        groups: dict[str, list[Tensor]] = {kind: [] for kind in _RATES}
        for name, each in self._layers.learned.items():
            groups[name.rpartition(".")[2] if "." in name else "scorer"].append(each)
        optimiser = torch.optim.AdamW(
            [{"params": own} for own in groups.values()],
            betas=(0.9, 0.98),
            weight_decay=0.05,
            fused=True,
        )
        task = hashlib.sha256(repr((steps, self._encoder.name)).encode())
        for array in self.weights.values():
            task.update(array.tobytes())
        for example in chain.from_iterable(documents):
            task.update(example.window.pieces.tobytes() + example.chains.tobytes())
        checkpoint, done = cache_folder("tuning") / f"{task.hexdigest()[:16]}.pt", 0
        if checkpoint.is_file():
            done, weights, state = torch.load(checkpoint, self._device)
            self._take(weights)
            optimiser.load_state_dict(state)
            progress.say(f"Going on from step {done:,} of {len(steps):,}.")
        recent: list[float] = []
        for n in progress.track(range(done, len(steps)), "Tuning", unit="step"):
            share = (n + 1) / (len(steps) + 1)
            for group, rate in zip(optimiser.param_groups, _RATES.values(), strict=True):
                group["lr"] = rate * min(share / _WARM_UP, 1, 1.5 * (1 - share))
            for number, place in steps[n]:
                losses = self.losses(number, documents[number][place])
                (losses.sum() / _STEP).backward()  # type: ignore[no-untyped-call]
                recent += losses.tolist()
                if place + 1 == len(documents[number]):
                    del self._memories[number]
            torch.nn.utils.clip_grad_norm_(self._layers.learned.values(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            if (n + 1) % _SAVED == 0 or n + 1 == len(steps):
                progress.say(f"Step {n + 1:,} of {len(steps):,}: loss {np.mean(recent):.3f}.")
                recent.clear()
                with atomic_file(checkpoint) as stream:
                    torch.save((n + 1, self._layers.learned, optimiser.state_dict()), stream)


def _steps(
    documents: Sequence[Sequence[Example]], epochs: float
) -> Iterator[list[tuple[int, int]]]:
    """Windows by document and place. Each document is read in order, several side by side."""
    step, size = [], 0
    wanted = round(epochs * sum(map(len, documents)))
    for number, place in islice(_shuffled(documents), wanted):
        step.append((number, place))
        size += documents[number][place].window.asked
        if size >= _STEP:
            yield step
            step, size = [], 0
    if step:
        yield step


def _shuffled(documents: Sequence[Sequence[Example]]) -> Iterator[tuple[int, int]]:
    chance = random.Random(0)
    while True:
        waiting = [number for number, own in enumerate(documents) if own]
        chance.shuffle(waiting)
        places: dict[int, int] = {}
        while waiting or places:
            while waiting and len(places) < _OPEN:
                places[waiting.pop()] = 0
            number = chance.choice(list(places))
            yield number, places[number]
            places[number] += 1
            if places[number] == len(documents[number]):
                del places[number]
