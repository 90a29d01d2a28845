"""Python loops over tokens and samples, hand-written dropout, clipping and Adam."""

import math
import random

import torch
from torch import nn

from module1_embeddings import TokenEmbedding
from module6_attention import MultiHeadAttention


def each_token(function, x):
    rows = [function(row) for row in x.reshape(-1, x.shape[-1])]
    return torch.stack(rows).reshape(x.shape)


def drop(x, rate, training):
    if not training:
        return x
    factors = [0.0 if random.random() < rate else 1 / (1 - rate) for _ in range(x.numel())]
    return x * x.new_tensor(factors).reshape(x.shape)


class LayerNorm(nn.Module):
    def __init__(self, d_model, eps=1e-5):
        super().__init__()
        self.weight = nn.Parameter(torch.tensor([1.0] * d_model))
        self.bias = nn.Parameter(torch.tensor([0.0] * d_model))
        self.eps = eps

    def normalise(self, row):
        mean = sum(row) / len(row)
        variance = sum((value - mean) ** 2 for value in row) / len(row)
        return (row - mean) / (variance + self.eps) ** 0.5 * self.weight + self.bias

    def forward(self, x):
        return each_token(self.normalise, x)


class FeedForward(nn.Module):
    def __init__(self, d_model, d_ff):
        super().__init__()
        self.linear1 = nn.Linear(d_model, d_ff)
        self.linear2 = nn.Linear(d_ff, d_model)

    def transform(self, row):
        hidden = self.linear1.weight @ row + self.linear1.bias
        return self.linear2.weight @ (hidden * (hidden > 0)) + self.linear2.bias

    def forward(self, x):
        return each_token(self.transform, x)


def attend(layer, x, context, mask):
    outputs = []
    for b in range(len(x)):
        own = None if mask is None else mask.expand(len(x), x.shape[1], context.shape[1])[b]
        outputs.append(layer.forward(x[b, None], context[b, None], context[b, None], own)[0])
    return torch.cat(outputs)


class EncoderBlock(nn.Module):
    def __init__(self, d_model, n_heads, d_ff, dropout=0.1):
        super().__init__()
        self.self_attn = MultiHeadAttention(d_model, n_heads)
        self.ff = FeedForward(d_model, d_ff)
        self.norm1, self.norm2 = LayerNorm(d_model), LayerNorm(d_model)
        self.rate = dropout

    def forward(self, x, mask=None):
        x = self.norm1.forward(
            x + drop(attend(self.self_attn, x, x, mask), self.rate, self.training)
        )
        return self.norm2.forward(x + drop(self.ff.forward(x), self.rate, self.training))


class DecoderBlock(nn.Module):
    def __init__(self, d_model, n_heads, d_ff, dropout=0.1):
        super().__init__()
        self.self_attn = MultiHeadAttention(d_model, n_heads)
        self.cross_attn = MultiHeadAttention(d_model, n_heads)
        self.ff = FeedForward(d_model, d_ff)
        for number in (1, 2, 3):
            setattr(self, f"norm{number}", LayerNorm(d_model))
        self.rate = dropout

    def forward(self, x, memory, tgt_mask=None, memory_mask=None):
        for norm, sublayer in [
            (self.norm1, lambda y: attend(self.self_attn, y, y, tgt_mask)),
            (self.norm2, lambda y: attend(self.cross_attn, y, memory, memory_mask)),
            (self.norm3, self.ff.forward),
        ]:
            x = norm.forward(x + drop(sublayer(x), self.rate, self.training))
        return x


class Transformer(nn.Module):
    def __init__(
        self,
        src_vocab,
        tgt_vocab,
        d_model=512,
        n_heads=8,
        n_layers=6,
        d_ff=2048,
        max_len=5000,
        dropout=0.1,
    ):
        super().__init__()
        sizes = d_model, n_heads, d_ff, dropout
        self.src_embedding = TokenEmbedding(src_vocab, d_model)
        self.tgt_embedding = TokenEmbedding(tgt_vocab, d_model)
        self.encoder = nn.ModuleDict({str(n): EncoderBlock(*sizes) for n in range(n_layers)})
        self.decoder = nn.ModuleDict({str(n): DecoderBlock(*sizes) for n in range(n_layers)})
        self.output = nn.Linear(d_model, tgt_vocab)
        self.rate = dropout

    def place(self, x):
        _, length, width = x.shape
        table = [
            [
                (math.cos if c % 2 else math.sin)(t / 1e4 ** (c // 2 * 2 / width))
                for c in range(width)
            ]
            for t in range(length)
        ]
        return drop(x + x.new_tensor(table), self.rate, self.training)

    def encode(self, src, src_mask=None):
        x = self.place(self.src_embedding(src))
        for block in self.encoder.values():
            x = block.forward(x, src_mask)
        return x

    def decode(self, tgt, memory, tgt_mask=None, memory_mask=None):
        x = self.place(self.tgt_embedding(tgt))
        for block in self.decoder.values():
            x = block.forward(x, memory, tgt_mask, memory_mask)
        return x @ self.output.weight.T + self.output.bias

    def forward(self, src, tgt, src_mask=None, tgt_mask=None):
        return self.decode(tgt, self.encode(src, src_mask), tgt_mask, src_mask)


def transformer_lr_schedule(step, d_model, warmup_steps):
    if not step >= 1:
        raise ValueError(step)
    logs = [-0.5 * math.log(step), math.log(step) - 1.5 * math.log(warmup_steps)]
    return math.exp(min(logs) - 0.5 * math.log(d_model))


class OwnAdam(torch.optim.Optimizer):
    def __init__(self, parameters):
        super().__init__(parameters, {"lr": 1.0})

    @torch.no_grad()
    def step(self):
        (group,) = self.param_groups
        for weight in group["params"]:
            n, mean, square = self.state[weight].get("averages", (0, 0.0, 0.0))
            n, mean = n + 1, 0.9 * mean + 0.1 * weight.grad
            square = 0.98 * square + 0.02 * weight.grad**2
            self.state[weight]["averages"] = n, mean, square
            weight -= group["lr"] * mean / (1 - 0.9**n) / ((square / (1 - 0.98**n)).sqrt() + 1e-9)


def make_optimizer(model, d_model, warmup_steps):
    class Schedule(torch.optim.lr_scheduler.LRScheduler):
        def get_lr(self):
            return [transformer_lr_schedule(self.last_epoch + 1, d_model, warmup_steps)]

    optimizer = OwnAdam(model.parameters())
    return optimizer, Schedule(optimizer)


def later_keys(length):
    return torch.tensor([[key > query for key in range(length)] for query in range(length)])


def train_step(model, optimizer, scheduler, src, tgt, pad_id=0):
    model.train()
    terms = []
    for source, target in zip(src, tgt, strict=True):
        real = target[target != pad_id]
        masks = (source == pad_id)[None, None], later_keys(len(real) - 1)
        logits = model.forward(source[None], real[None, :-1], *masks)[0]
        terms += [
            row.logsumexp(0) - row[label] for row, label in zip(logits, real[1:], strict=True)
        ]
    loss = sum(terms) / len(terms)
    loss.backward()
    norm = math.sqrt(sum(float((weight.grad**2).sum()) for weight in model.parameters()))
    for weight in model.parameters():
        weight.grad /= max(norm, 1.0)
    optimizer.step()
    scheduler.step()
    for weight in model.parameters():
        weight.grad = None
    return float(loss.detach())


def greedy_decode(model, src, bos_id, steps, pad_id=0):
    modes = {layer: layer.training for layer in model.modules()}
    model.eval()
    rows = []
    for source in src:
        tokens = [bos_id]
        while len(tokens) <= steps:
            masks = (source == pad_id)[None, None], later_keys(len(tokens))
            scores = model.forward(source[None], torch.tensor([tokens]), *masks)[0, -1].tolist()
            tokens.append(scores.index(max(scores)))
        rows.append(tokens[1:])
    for layer, mode in modes.items():
        layer.training = mode
    return torch.tensor(rows)
