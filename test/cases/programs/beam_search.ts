"""Greedy, beam and nucleus decoding over an interpolated n-gram language model."""
from __future__ import annotations

import heapq
import math
import random
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate
from typing import Callable, Final, Iterable, Protocol, Sequence

BOS: Final = "<s>"
EOS: Final = "</s>"
Scores = dict[str, float]
Processor = Callable[[tuple[str, ...], Scores], Scores]

SENTENCES = [
    "the cat sat on the mat",
    "the cat chased the mouse into the barn",
    "the dog sat by the door",
    "a dog chased the cat around the barn",
    "the mouse hid under the mat",
    "a bird sat on the barn and sang",
    "the dog slept on the mat by the door",
]


class LanguageModel(Protocol):
    def next_scores(self, prefix: Sequence[str]) -> Scores: ...


class NGramModel:
    def __init__(self, sentences: Iterable[str], weights: Sequence[float] = (0.05, 0.35, 0.6)) -> None:
        self.weights = weights
        self.counts: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            words = [BOS, *sentence.split(), EOS]
            for i in range(1, len(words)):
                for n in range(min(len(weights), i + 1)):
                    self.counts[tuple(words[i - n:i])][words[i]] += 1
        self.vocab: list[str] = sorted(self.counts[()])

    def next_scores(self, prefix: Sequence[str]) -> Scores:
        mass = dict.fromkeys(self.vocab, 0.0)
        used = 0.0
        for n, weight in enumerate(self.weights[:len(prefix) + 1]):
            seen = self.counts.get(tuple(prefix[len(prefix) - n:]))
            if not seen:
                continue
            used += weight
            for word, count in seen.items():
                mass[word] += weight * count / seen.total()
        return {word: math.log(p / used) for word, p in mass.items()}


@dataclass(frozen=True)
class Hypothesis:
    tokens: tuple[str, ...] = (BOS,)
    logprob: float = 0.0

    @property
    def finished(self) -> bool:
        return self.tokens[-1] == EOS

    def extend(self, token: str, logprob: float) -> Hypothesis:
        return Hypothesis(self.tokens + (token,), self.logprob + logprob)

    def score(self, alpha: float) -> float:
        return self.logprob / math.pow((5 + len(self.tokens)) / 6, alpha)

    def __str__(self) -> str:
        return " ".join(t for t in self.tokens if t not in (BOS, EOS))


def min_length(n: int) -> Processor:
    return lambda tokens, scores: {w: s for w, s in scores.items() if w != EOS or len(tokens) > n}


def no_repeated_bigram(tokens: tuple[str, ...], scores: Scores) -> Scores:
    banned = {b for a, b in zip(tokens, tokens[1:]) if a == tokens[-1]}
    return {w: -math.inf if w in banned else s for w, s in scores.items()}


def beam_search(model: LanguageModel, *processors: Processor, width: int = 3, alpha: float = 0.0) -> list[Hypothesis]:
    if width < 1:
        raise ValueError(f"width must be positive, got {width}")
    beam = [Hypothesis()]
    done: list[Hypothesis] = []
    for _ in range(14):
        candidates: list[Hypothesis] = []
        for hyp in beam:
            scores = model.next_scores(hyp.tokens)
            for process in processors:
                scores = process(hyp.tokens, scores)
            candidates += [hyp.extend(w, s) for w, s in scores.items() if math.isfinite(s)]
        best = heapq.nlargest(width, candidates, key=lambda h: round(h.logprob, 9))
        done.extend(h for h in best if h.finished)
        beam = [h for h in best if not h.finished]
        if not beam or len(done) >= width:
            break
    return sorted(done or beam, key=lambda h: h.score(alpha), reverse=True)[:width]


def nucleus_sample(model: LanguageModel, rng: random.Random, top_p: float) -> Hypothesis:
    hyp = Hypothesis()
    while not hyp.finished and len(hyp.tokens) < 14:
        ranked = sorted(model.next_scores(hyp.tokens).items(), key=lambda kv: (-round(kv[1], 9), kv[0]))
        cumulative = list(accumulate(math.exp(s) for _, s in ranked))
        last = min(bisect_left(cumulative, top_p), len(ranked) - 1)
        hyp = hyp.extend(*ranked[bisect_left(cumulative, rng.random() * cumulative[last])])
    return hyp


def show(title: str, results: Iterable[Hypothesis]) -> None:
    print(f"{' ' + title + ' ':-^50}")
    for rank, hyp in enumerate(results, start=1):
        print(f"{rank}. {hyp.logprob:8.3f}  {hyp}{'' if hyp.finished else ' ...'}")


def main() -> None:
    model = NGramModel(SENTENCES)
    print(len(model.vocab), "words,", len(model.counts), "contexts")
    show("greedy", beam_search(model, width=1))
    show("beam of 4", beam_search(model, width=4))
    show("long, no repeats", beam_search(model, min_length(7), no_repeated_bigram, width=4, alpha=0.8))
    rng = random.Random(11)
    show("nucleus", (nucleus_sample(model, rng, 0.85) for _ in range(4)))
    try:
        beam_search(model, width=0)
    except ValueError as err:
        print("rejected:", err)


if __name__ == "__main__":
    main()
