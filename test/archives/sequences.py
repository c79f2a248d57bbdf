"""Recurrent networks and transformers."""

import math

import torch
import torch.nn.functional as F
from cases import Case, model
from samples import randomise, token_inputs, tokens, traced
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(50, 12, padding_idx=0)
        self.lstm = nn.LSTM(12, 20, num_layers=2, bidirectional=True, batch_first=True, dropout=0.1)
        self.tags = nn.Linear(40, 7)

    def forward(self, ids: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        packed = pack_padded_sequence(4 * self.embed(ids), lengths, batch_first=True, enforce_sorted=False)
        steps, (h, c) = self.lstm(packed)
        padded, _ = pad_packed_sequence(steps, batch_first=True, padding_value=-1.0)
        return F.log_softmax(self.tags(padded), dim=-1), h, c

    @torch.jit.export
    def resume(self, ids: Tensor, h: Tensor, c: Tensor) -> Tensor:
        return self.lstm(4 * self.embed(ids), (h, c))[0]


@model
def lstm_packed() -> Case:
    """A two-layer bidirectional nn.LSTM over packed, unsorted sequences, and over a plain tensor."""
    return Case(
        torch.jit.script(randomise(Tagger())),
        token_inputs(50),
        """
        for name in ["a", "b"]:
            tags, h, c = model(inputs[name], inputs[name + ".mask"].sum(1))
            check(name + ".tags", tags)
            check(name + ".h", h)
            check(name + ".c", c)
            check(name + ".resumed", model.resume(inputs[name], h, c))
    """,
    )


class Translator(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(30, 16)
        self.encoder = nn.GRU(16, 24, num_layers=2)
        self.cell = nn.GRUCell(16 + 24, 24)
        self.words = nn.Linear(24, 30)

    def forward(self, ids: Tensor, lengths: Tensor, limit: int = 6) -> tuple[Tensor, Tensor]:
        packed, h = self.encoder(pack_padded_sequence(6 * self.embed(ids.t()), lengths, enforce_sorted=False))
        memory = pad_packed_sequence(packed)[0].transpose(0, 1)
        padding = torch.arange(memory.size(1)).unsqueeze(0) >= lengths.unsqueeze(1)
        state, word = h[-1], ids[:, 0]
        words: list[Tensor] = []
        scores: list[Tensor] = []
        while len(words) < limit:
            weights = torch.bmm(memory, state.unsqueeze(2)).squeeze(2).masked_fill(padding, -math.inf).softmax(1)
            context = torch.einsum("bt,bth->bh", weights, memory)
            state = self.cell(torch.cat([6 * self.embed(word), context], 1), state)
            scores.append(self.words(state))
            word = scores[-1].argmax(1)
            if bool((word == 0).all()):
                break
            words.append(word)
        return torch.stack(words, 1), torch.stack(scores, 1)


@model
def gru_decoder() -> Case:
    """A packed nn.GRU encoder and a greedy GRUCell decoder whose loop depends on the data."""
    return Case(
        torch.jit.script(randomise(Translator())),
        token_inputs(30),
        """
        words, scores = model(inputs["a"], inputs["a.mask"].sum(1))
        check("a.words", words)
        check("a.scores", scores)
        words, scores = model(inputs["b"], inputs["b.mask"].sum(1), limit=10)
        check("b.words", words)
        check("b.scores", scores)
    """,
    )


class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        layer = nn.TransformerEncoderLayer(32, 4, 64, activation="gelu", batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, 2, norm=nn.LayerNorm(32))
        self.attention = nn.MultiheadAttention(32, 4, batch_first=True)

    def forward(self, x: Tensor, padding: Tensor | None = None) -> Tensor:
        return self.encoder(x, src_key_padding_mask=padding)

    @torch.jit.export
    def causal(self, x: Tensor) -> Tensor:
        return self.encoder(x, mask=torch.ones(x.size(1), x.size(1), dtype=torch.bool).triu(1), is_causal=True)

    @torch.jit.export
    def attend(self, x: Tensor, query: Tensor | None, need_weights: bool) -> tuple[Tensor, Tensor | None]:
        return self.attention(x if query is None else query, x, x, need_weights=need_weights)


@model
def transformer_encoder() -> Case:
    """nn.TransformerEncoder and MultiheadAttention, through their fused and their plain branches."""
    inputs = {
        "a": torch.randn(2, 9, 32),
        "b": torch.randn(3, 17, 32),
        "query": torch.randn(2, 3, 32),
        "b.padding": tokens([11, 17, 4], 2)[1] == 0,
    }
    return Case(
        torch.jit.script(randomise(Encoder())),
        inputs,
        """
        check("a", model(inputs["a"]))
        check("b.padded", model(inputs["b"], inputs["b.padding"]))
        check("b.causal", model.causal(inputs["b"]))
        mixed, weights = model.attend(inputs["a"], None, True)
        check("self", mixed)
        check("self.weights", weights)
        mixed, weights = model.attend(inputs["a"], inputs["query"], True)
        check("cross", mixed)
        check("cross.weights", weights)
        mixed, weights = model.attend(inputs["a"], inputs["query"], False)
        check("cross.alone", mixed)
        print(weights)
    """,
    )


@model
def bert_traced() -> Case:
    """A traced Hugging Face BERT with padding, run at the traced size and at another."""
    import transformers

    config = transformers.BertConfig(
        vocab_size=120,
        hidden_size=48,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=96,
        max_position_embeddings=32,
    )
    inputs = token_inputs(120)
    example = {"input_ids": inputs["a"], "attention_mask": inputs["a.mask"]}
    return Case(
        traced(transformers.BertModel(config), example, ["last_hidden_state", "pooler_output"]),
        inputs,
        """
        for name in ["a", "b"]:
            hidden, pooled = model(inputs[name], inputs[name + ".mask"])
            check(name + ".hidden", hidden)
            check(name + ".pooled", pooled)
    """,
    )


@model
def gpt2_traced() -> Case:
    """A traced Hugging Face GPT-2: causal mask, tied weights, GELU spelled out with tanh."""
    import transformers

    config = transformers.GPT2Config(
        vocab_size=120, n_embd=48, n_layer=2, n_head=4, n_positions=32, bos_token_id=0, eos_token_id=0, use_cache=False
    )
    inputs = token_inputs(120)
    example = {"input_ids": inputs["a"], "attention_mask": inputs["a.mask"]}
    return Case(
        traced(transformers.GPT2LMHeadModel(config), example, ["logits"]),
        inputs,
        """
        for name in ["a", "b"]:
            check(name, model(inputs[name], inputs[name + ".mask"])[0])
    """,
    )
