"""Train a byte-pair-encoding tokenizer on a small corpus, save it as JSON and round-trip some text."""
import json
import re
import unicodedata
from collections import Counter

CORPUS = """
The river runs under the old bridge, and the old bridge stands over the river.
Lower and lower the water falls; slower and slower the wheel is turning.
The newest boats are the widest boats, but the oldest boats are the fastest.
Rowing, towing and mooring: nothing on the river is done in the morning.
At the café by the water, the café tables are standing in 12 rows of 12.
"""
SPLIT = re.compile(r" ?[^\W\d]+| ?\d+| ?[^\w\s]+|\s+")


def normalize(text):
    return unicodedata.normalize("NFKC", text).lower()


def merge_pair(ids, pair, new_id):
    out = []
    i = 0
    while i < len(ids):
        if i + 1 < len(ids) and (ids[i], ids[i + 1]) == pair:
            out.append(new_id)
            i += 2
        else:
            out.append(ids[i])
            i += 1
    return tuple(out)


class Tokenizer:
    def __init__(self, specials=()):
        self.merges = {}
        self.vocab = {i: bytes([i]) for i in range(256)}
        self.specials = {}
        self._cache = {}
        for name in specials:
            self.specials[name] = len(self.vocab)
            self.vocab[len(self.vocab)] = name.encode("utf-8")

    def __len__(self):
        return len(self.vocab)

    def add_merge(self, left, right):
        new_id = len(self.vocab)
        self.merges[left, right] = new_id
        self.vocab[new_id] = self.vocab[left] + self.vocab[right]
        self._cache.clear()
        return new_id

    def train(self, text, vocab_size, min_count=2, on_merge=None):
        words = Counter(tuple(w.encode("utf-8")) for w in SPLIT.findall(normalize(text)))
        while len(self) < vocab_size:
            stats = Counter()
            for word, freq in words.items():
                for pair in zip(word, word[1:]):
                    stats[pair] += freq
            if not stats:
                break
            best, count = stats.most_common(1)[0]
            if count < min_count:
                break
            new_id = self.add_merge(*best)
            words = {merge_pair(word, best, new_id): freq for word, freq in words.items()}
            if on_merge is not None:
                on_merge(new_id, count)

    def _encode_word(self, word):
        if word in self._cache:
            return self._cache[word]
        ids = list(word.encode("utf-8"))
        while len(ids) > 1:
            pair = min(zip(ids, ids[1:]), key=lambda p: self.merges.get(p, float("inf")))
            if pair not in self.merges:
                break
            ids = merge_pair(ids, pair, self.merges[pair])
        self._cache[word] = ids
        return ids

    def encode(self, text):
        pattern = "(" + "|".join(map(re.escape, self.specials)) + ")"
        ids = []
        for part in re.split(pattern, text):
            if part in self.specials:
                ids.append(self.specials[part])
                continue
            for word in SPLIT.findall(normalize(part)):
                ids.extend(self._encode_word(word))
        return ids

    def decode(self, ids):
        return b"".join(self.vocab[i] for i in ids).decode("utf-8", errors="replace")

    def dumps(self):
        return json.dumps({"specials": list(self.specials), "merges": [list(p) for p in self.merges]})

    @classmethod
    def loads(cls, blob):
        data = json.loads(blob)
        tok = cls(data["specials"])
        for left, right in data["merges"]:
            tok.add_merge(left, right)
        return tok


def main():
    tok = Tokenizer(["<|bos|>", "<|eos|>"])

    def report(new_id, count):
        if new_id % 5 == 0:
            print(f"merge {new_id}: {tok.vocab[new_id]!r:<14} seen {count} times")

    tok.train(CORPUS, 320, on_merge=report)
    print("vocabulary:", len(tok), "longest:", max(tok.vocab.values(), key=len))
    clone = Tokenizer.loads(tok.dumps())
    for text in ["The slowest boats", "<|bos|>cafe\u0301 \ufb01shing<|eos|>", "12 bridges → 3 rivers", ""]:
        ids = tok.encode(text)
        assert ids == clone.encode(text)
        print(repr(text), "->", ids)
        print("   ", "|".join(tok.decode([i]) for i in ids), tok.decode(ids) == normalize(text))
    print(f"bytes per token: {len(CORPUS.encode()) / len(tok.encode(CORPUS)):.3f}")


if __name__ == "__main__":
    main()
