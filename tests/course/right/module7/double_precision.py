"""Float64 inside, NumPy for constants and dropout masks, cloned layers, and an extra option."""

import copy
import functools

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

import module1_embeddings
import module2_sinusoidal
import module6_attention as attention


class NumpyDropout(nn.Module):
    def __init__(self, rate):
        super().__init__()
        self.keep = 1 - rate

    def forward(self, x):
        if not self.training or self.keep == 1:
            return x
        kept = torch.from_numpy(np.random.random(tuple(x.shape)) < self.keep)
        return torch.where(kept, x / self.keep, 0)


class LayerNorm(nn.Module):
    def __init__(self, d_model, eps=1e-5):
        super().__init__()
        self.weight = nn.Parameter(torch.from_numpy(np.ones(d_model, dtype="float32")))
        self.bias = nn.Parameter(torch.from_numpy(np.zeros(d_model, dtype="float32")))
        self.eps = eps

    def forward(self, x):
        variance, mean = torch.var_mean(x.double(), -1, correction=0, keepdim=True)
        return ((x - mean) * (variance + self.eps) ** -0.5 * self.weight + self.bias).to(x.dtype)


class FeedForward(nn.Sequential):
    def __init__(self, d_model, d_ff):
        super().__init__()
        self.linear1 = nn.Linear(d_model, d_ff)
        self.activation = nn.Threshold(0, 0)
        self.linear2 = nn.Linear(d_ff, d_model)


class EncoderBlock(nn.Module):
    def __init__(self, d_model, n_heads, d_ff, dropout=0.1):
        super().__init__()
        self.ff = FeedForward(d_model, d_ff)
        self.self_attn = attention.MultiHeadAttention(d_model, n_heads)
        self.norm2 = LayerNorm(d_model)
        self.norm1 = copy.deepcopy(self.norm2)
        self.noise = NumpyDropout(dropout)

    def forward(self, x, mask=None):
        if mask is None:
            mask = torch.zeros(1, x.shape[1], dtype=torch.bool)
        x = self.norm1(self.noise(self.self_attn(x, x, x, mask)[0]) + x)
        return self.norm2(self.noise(self.ff(x)) + x)


class DecoderBlock(EncoderBlock):
    def __init__(self, d_model, n_heads, d_ff, dropout=0.1):
        super().__init__(d_model, n_heads, d_ff, dropout)
        self.cross_attn = copy.deepcopy(self.self_attn)
        self.norm3 = copy.deepcopy(self.norm1)

    def forward(self, x, memory, tgt_mask=None, memory_mask=None):
        x = self.norm1(self.noise(self.self_attn(x, x, x, tgt_mask)[0]) + x)
        x = self.norm2(self.noise(self.cross_attn(x, memory, memory, memory_mask)[0]) + x)
        return self.norm3(self.noise(self.ff(x)) + x)


def clones(layer, count):
    return nn.ModuleList(copy.deepcopy(layer) for _ in range(count))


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
        self.src_embedding = module1_embeddings.TokenEmbedding(src_vocab, d_model)
        self.tgt_embedding = module1_embeddings.TokenEmbedding(tgt_vocab, d_model)
        self.table = module2_sinusoidal.get_sinusoidal_encoding(max_len, d_model)
        self.noise = NumpyDropout(dropout)
        self.encoder = clones(EncoderBlock(d_model, n_heads, d_ff, dropout), n_layers)
        self.decoder = clones(DecoderBlock(d_model, n_heads, d_ff, dropout), n_layers)
        self.output = nn.Linear(d_model, tgt_vocab)

    def start(self, x):
        return self.noise((x + torch.from_numpy(self.table[: x.shape[1]])).to(x.dtype))

    def encode(self, src, src_mask=None):
        first = self.start(self.src_embedding(src))
        return functools.reduce(lambda x, block: block(x, src_mask), self.encoder, first)

    def decode(self, tgt, memory, tgt_mask=None, memory_mask=None, last_only=False):
        x = self.start(self.tgt_embedding(tgt))
        for block in self.decoder:
            x = block(x, memory, tgt_mask, memory_mask)
        return self.output(x[:, -1] if last_only else x)

    def forward(self, src, tgt, src_mask=None, tgt_mask=None):
        return self.decode(tgt, self.encode(src, src_mask), tgt_mask, src_mask)


def transformer_lr_schedule(step, d_model, warmup_steps):
    if step < 1:
        raise ValueError("step < 1")
    return np.minimum(1 / np.sqrt(step), step / np.power(warmup_steps, 1.5)) / np.sqrt(d_model)


class PaperAdam(torch.optim.Adam):
    def __init__(self, parameters):
        super().__init__(parameters, lr=0.5, betas=(0.9, 0.98), eps=1e-9)


def make_optimizer(model, d_model, warmup_steps):
    optimizer = PaperAdam(each for each in model.parameters() if each.requires_grad)
    return optimizer, torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda done: 2 * transformer_lr_schedule(1 + done, d_model, warmup_steps)
    )


def train_step(model, optimizer, scheduler, src, tgt, pad_id=0):
    if not model.training:
        model.train()
    masks = attention.padding_mask(src, pad_id), attention.causal_mask(tgt.shape[1] - 1)[None]
    logits = model(src, tgt[:, :-1], *masks).double()
    loss = F.cross_entropy(logits.mT, tgt[:, 1:].masked_fill(tgt[:, 1:] == pad_id, -100))
    loss.backward()
    nn.utils.clip_grad_norm_(optimizer.param_groups[0]["params"], 1)
    optimizer.step()
    model.zero_grad(set_to_none=False)
    scheduler.step()
    print("rate", scheduler.get_last_lr())
    return loss.item()


def greedy_decode(model, src, bos_id, steps, pad_id=0):
    twin = copy.deepcopy(model).eval()
    src_mask = attention.padding_mask(src, pad_id)
    memory = twin.encode(src, src_mask)
    columns = [torch.tensor([bos_id] * len(src))]
    for length in range(1, steps + 1):
        tokens, tgt_mask = torch.stack(columns, dim=1), attention.causal_mask(length)
        columns.append(twin.decode(tokens, memory, tgt_mask, src_mask, last_only=True).argmax(-1))
    return torch.stack(columns[1:]).T
