"""Layers as tutorials write them, and a training loop that leans on its own Transformer."""

import math

import torch
from torch import nn

from module1_embeddings import TokenEmbedding
from module2_sinusoidal import SinusoidalPositionalEncoding
from module6_attention import MultiHeadAttention, causal_mask, padding_mask


class LayerNorm(nn.Module):
    def __init__(self, d_model, eps=1e-5):
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(d_model))
        self.weight = nn.Parameter(torch.ones(d_model))
        self.eps = eps

    def forward(self, x):
        std = x.std(-1, keepdim=True, unbiased=False)
        return self.weight * (x - x.mean(-1, keepdim=True)) / (std**2 + self.eps).sqrt() + self.bias


class FeedForward(nn.Module):
    def __init__(self, d_model, d_ff):
        super().__init__()
        self.linear1 = nn.Linear(d_model, d_ff)
        self.linear2 = nn.Linear(d_ff, d_model)
        self.net = nn.Sequential(self.linear1, nn.ReLU(inplace=True), self.linear2)

    def forward(self, x):
        return self.net(x)


class EncoderBlock(nn.Module):
    def __init__(self, d_model, n_heads, d_ff, dropout=0.1):
        super().__init__()
        self.norm1, self.norm2 = LayerNorm(d_model), LayerNorm(d_model)
        self.self_attn = MultiHeadAttention(d_model, n_heads)
        self.ff = FeedForward(d_model, d_ff)
        self.dropout1, self.dropout2 = nn.Dropout(dropout), nn.Dropout(dropout)

    def forward(self, x, mask=None):
        x = self.norm1(x + self.dropout1(self.self_attn(x, x, x, mask=mask)[0]))
        return self.norm2(x + self.dropout2(self.ff(x)))


class DecoderBlock(nn.Module):
    def __init__(self, d_model, n_heads, d_ff, dropout=0.1):
        super().__init__()
        self.norm1, self.norm2, self.norm3 = (LayerNorm(d_model) for _ in range(3))
        self.self_attn = MultiHeadAttention(d_model, n_heads)
        self.cross_attn = MultiHeadAttention(d_model, n_heads)
        self.ff = FeedForward(d_model, d_ff)
        self.drop = nn.Dropout(dropout, inplace=True)

    def forward(self, x, memory, tgt_mask=None, memory_mask=None):
        x = self.norm1(x + self.drop(self.self_attn(x, x, x, tgt_mask)[0]))
        recalled, self.alignment = self.cross_attn(Q=x, K=memory, V=memory, mask=memory_mask)
        x = self.norm2(x + self.drop(recalled))
        return self.norm3(x + self.drop(self.ff(x)))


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
        assert n_layers >= 1
        self.tgt_vocab = tgt_vocab
        self.output = nn.Linear(d_model, tgt_vocab)
        self.src_embedding = TokenEmbedding(src_vocab, d_model)
        self.tgt_embedding = TokenEmbedding(tgt_vocab, d_model)
        self.src_positions = SinusoidalPositionalEncoding(d_model, max_len, dropout=0.0)
        self.tgt_positions = SinusoidalPositionalEncoding(d_model, max_len, dropout=0.0)
        self.dropout = nn.Dropout(dropout)
        self.encoder, self.decoder = nn.ModuleList(), nn.ModuleList()
        for _ in range(n_layers):
            self.encoder.append(EncoderBlock(d_model, n_heads, d_ff, dropout))
            self.decoder.append(DecoderBlock(d_model, n_heads, d_ff, dropout))
        for parameter in self.parameters():
            if parameter.dim() > 1:
                nn.init.xavier_uniform_(parameter)

    def encode(self, src, src_mask=None):
        x = self.dropout(self.src_positions(self.src_embedding(src)))
        for layer in self.encoder:
            x = layer(x, src_mask)
        return x

    def decode(self, tgt, memory, tgt_mask=None, memory_mask=None):
        x = self.dropout(self.tgt_positions(self.tgt_embedding(tgt)))
        for layer in self.decoder:
            x = layer(x, memory, tgt_mask, memory_mask)
        return self.output(x)

    def forward(self, src, tgt, src_mask=None, tgt_mask=None):
        return self.decode(tgt, self.encode(src, src_mask), tgt_mask, src_mask)


def transformer_lr_schedule(step, d_model, warmup_steps):
    if step <= 0:
        raise ValueError("step must be positive")
    if step < warmup_steps:
        return step / warmup_steps / math.sqrt(d_model * warmup_steps)
    return 1 / math.sqrt(d_model * step)


class Noam:
    def __init__(self, optimizer, d_model, warmup_steps):
        self.optimizer, self.sizes, self.count = optimizer, (d_model, warmup_steps), 0
        self.step()

    def step(self):
        self.count += 1
        for group in self.optimizer.param_groups:
            group["lr"] = transformer_lr_schedule(self.count, *self.sizes)


def make_optimizer(model, d_model, warmup_steps):
    optimizer = torch.optim.Adam(model.parameters(), lr=0, betas=(0.9, 0.98), eps=1e-9)
    return optimizer, Noam(optimizer, d_model, warmup_steps)


def train_step(model, optimizer, scheduler, src, tgt, pad_id=0):
    model.train()
    optimizer.zero_grad()
    tgt_in, tgt_out = tgt[:, :-1], tgt[:, 1:]
    tgt_mask = causal_mask(tgt_in.size(1)) | padding_mask(tgt_in, pad_id)
    logits = model(src, tgt_in, src_mask=padding_mask(src, pad_id), tgt_mask=tgt_mask)
    criterion = nn.CrossEntropyLoss(ignore_index=pad_id)
    loss = criterion(logits.view(-1, model.tgt_vocab), tgt_out.contiguous().view(-1))
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    scheduler.step()
    return loss.item()


@torch.no_grad()
def greedy_decode(model, src, bos_id, steps, pad_id=0):
    assert isinstance(model, Transformer)
    mode = model.training
    model.eval()
    ys = torch.full((src.size(0), 1), bos_id)
    for _ in range(steps):
        logits = model(src, ys, padding_mask(src, pad_id), causal_mask(ys.size(1)))
        ys = torch.cat([ys, logits[:, -1].softmax(-1).max(-1).indices.unsqueeze(1)], dim=1)
    if mode:
        model.train()
    return ys[:, 1:]
