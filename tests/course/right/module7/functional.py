"""einsum on the layers' weights, F.dropout, and attention and positions written out here."""

import math

import torch
import torch.nn.functional as F
from torch import nn


class LayerNorm(nn.Module):
    def __init__(self, d_model, eps=1e-5):
        super().__init__()
        self.register_parameter("weight", nn.Parameter(torch.empty(d_model).fill_(1)))
        self.register_parameter("bias", nn.Parameter(torch.empty(d_model).zero_()))
        self.register_buffer("eps", torch.tensor(eps))

    def forward(self, x):
        mean = x.mean(-1, keepdim=True)
        variance = (x * x).mean(-1, keepdim=True) - mean * mean
        return torch.addcmul(self.bias, (x - mean) * torch.rsqrt(variance + self.eps), self.weight)


class FeedForward(nn.Module):
    def __init__(self, d_model, d_ff):
        super().__init__()
        self.linear1, self.linear2 = nn.Linear(d_model, d_ff), nn.Linear(d_ff, d_model)

    def forward(self, x):
        hidden = torch.einsum("...d,fd->...f", x, self.linear1.weight) + self.linear1.bias
        return F.linear(hidden.clamp(min=0), self.linear2.weight, self.linear2.bias)


class Attention(nn.Module):
    def __init__(self, d_model, n_heads):
        super().__init__()
        self.shape = n_heads, d_model // n_heads, d_model
        for name in "QKVO":
            self.add_module(f"W_{name}", nn.Linear(d_model, d_model, bias=False))

    def forward(self, x, context, mask):
        q = torch.einsum("btd,hcd->hbtc", x, self.W_Q.weight.view(self.shape))
        k = torch.einsum("bsd,hcd->hbsc", context, self.W_K.weight.view(self.shape))
        v = torch.einsum("bsd,hcd->hbsc", context, self.W_V.weight.view(self.shape))
        scores = (q / math.sqrt(self.shape[1])) @ k.mT
        if mask is None:
            weights = scores.softmax(-1)
        else:
            weights = scores.masked_fill(mask, torch.finfo(x.dtype).min).softmax(-1) * ~mask
        return torch.einsum("hbtc,hcd->btd", weights @ v, self.W_O.weight.T.reshape(self.shape))


class Block(nn.Module):
    def __init__(self, d_model, n_heads, d_ff, dropout=0.1):
        super().__init__()
        self.self_attn = Attention(d_model, n_heads)
        self.ff = FeedForward(d_model, d_ff)
        self.norm1, self.norm2 = LayerNorm(d_model), LayerNorm(d_model)
        self.p = dropout

    def add(self, x, update):
        return x + F.dropout(update.transpose(0, 1).contiguous(), self.p, self.training).movedim(
            0, 1
        )


class EncoderBlock(Block):
    def forward(self, x, mask=None):
        x = self.norm1(self.add(x, self.self_attn(x, x, mask)))
        return self.norm2(self.add(x, self.ff(x))).mT.contiguous().mT


class DecoderBlock(Block):
    def __init__(self, d_model, n_heads, d_ff, dropout=0.1):
        super().__init__(d_model, n_heads, d_ff, dropout)
        self.cross_attn = Attention(d_model, n_heads)
        self.norm3 = LayerNorm(d_model)

    def forward(self, x, memory, tgt_mask=None, memory_mask=None):
        x = self.norm1(self.add(x, self.self_attn(x, x, tgt_mask)))
        x = self.norm2(self.add(x, self.cross_attn(x, memory, memory_mask)))
        return self.norm3(self.add(x, self.ff(x)))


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
        self.src_embedding = nn.ModuleDict({"embedding": nn.Embedding(src_vocab, d_model)})
        self.tgt_embedding = nn.ModuleDict({"embedding": nn.Embedding(tgt_vocab, d_model)})
        self.encoder = nn.Sequential(*[EncoderBlock(*sizes) for _ in range(n_layers)])
        self.decoder = nn.Sequential(*[DecoderBlock(*sizes) for _ in range(n_layers)])
        self.output = nn.Linear(d_model, tgt_vocab)
        rates = torch.exp(torch.arange(0, d_model, 2) * -math.log(1e4) / d_model)
        turns = torch.exp(1j * torch.arange(max_len)[:, None] * rates)
        self.register_buffer("pe", torch.view_as_real(turns).flip(-1).flatten(1), persistent=False)
        self.p = dropout

    def embed(self, side, ids):
        table = side["embedding"].weight
        x = table[ids] * table.shape[1] ** 0.5 + self.pe[: ids.shape[1]]
        return F.dropout(x, self.p, self.training)

    def encode(self, src, src_mask=None):
        x = self.embed(self.src_embedding, src)
        for block in self.encoder:
            x = block(x, mask=src_mask)
        return x

    def decode(self, tgt, memory, tgt_mask=None, memory_mask=None):
        x = self.embed(self.tgt_embedding, tgt)
        for block in self.decoder:
            x = block(x, memory, memory_mask=memory_mask, tgt_mask=tgt_mask)
        return self.output(x)

    def forward(self, src, tgt, src_mask=None, tgt_mask=None):
        return self.decode(tgt, self.encode(src, src_mask), tgt_mask, src_mask)


def transformer_lr_schedule(step, d_model, warmup_steps):
    if step < 1:
        raise ValueError("no such step")
    step, d_model, warmup = torch.tensor([step, d_model, warmup_steps], dtype=torch.float32)
    return (d_model.rsqrt() * torch.minimum(step.rsqrt(), step / warmup**1.5)).item()


def make_optimizer(model, d_model, warmup_steps):
    groups = [{"params": [parameter]} for parameter in model.parameters()]
    peak = (d_model * warmup_steps) ** -0.5
    optimizer = torch.optim.AdamW(groups, peak, (0.9, 0.98), 1e-9, weight_decay=0, foreach=True)

    def share_of_peak(done):
        return min((done + 1) / warmup_steps, (warmup_steps / (done + 1)) ** 0.5)

    return [optimizer, torch.optim.lr_scheduler.LambdaLR(optimizer, share_of_peak)]


def train_step(model, optimizer, scheduler, src, tgt, pad_id=0):
    model.train(True)
    batch, length = tgt.shape
    src_mask = src.eq(pad_id).unsqueeze(1)
    tgt_mask = torch.ones(batch, length, length).tril() == 0
    memory = model.encode(src=src, src_mask=src_mask)
    logits = model.decode(tgt=tgt, memory=memory, memory_mask=src_mask, tgt_mask=tgt_mask)[:, :-1]
    wanted = F.one_hot(tgt[:, 1:], model.output.out_features) * (tgt[:, 1:, None] != pad_id)
    loss = -(logits.log_softmax(-1) * wanted).sum() / wanted.sum()
    parameters = list(model.parameters())
    gradients = torch.autograd.grad(loss, parameters)
    norm = torch.cat([gradient.flatten() for gradient in gradients]).norm()
    for parameter, gradient in zip(parameters, gradients, strict=True):
        parameter.grad = gradient / norm.clamp(min=1)
    optimizer.step()
    scheduler.step()
    return loss.item()


def greedy_decode(model, src, bos_id, steps, pad_id=0):
    was_training = model.training
    tokens = torch.full((len(src), steps + 1), pad_id)
    tokens[:, 0] = bos_id
    src_mask = (src == pad_id)[:, None]
    tgt_mask = torch.ones(steps, steps, dtype=torch.bool).triu(1)
    try:
        with torch.inference_mode():
            memory = model.eval().encode(src, src_mask)
            for step in range(steps):
                logits = model.decode(tokens[:, :-1], memory, tgt_mask, src_mask)
                tokens[:, step + 1] = logits[:, step].topk(1).indices[:, 0]
    finally:
        model.train(was_training)
    return tokens[:, 1:]
