#!/usr/bin/env python3
"""Writes a tiny Llama and a tiny BERT with random weights, in the folders that `ollama create` imports.

They talk and embed noise, but through all of the real server.  Usage: random_model.py CHAT_DIR EMBED_DIR
"""

import array
import json
import math
import random
import string
import struct
import sys
from pathlib import Path

Tensor = tuple[tuple[int, ...], list[float]]

WIDTH, INNER, HEADS = 64, 128, 2
SIZES = {"hidden_size": WIDTH, "intermediate_size": INNER, "num_attention_heads": HEADS, "num_hidden_layers": 1}


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def noise(*shape: int, spread: float = 0.05) -> Tensor:
    return shape, [random.gauss(0, spread) for _ in range(math.prod(shape))]


def constant(value: float, length: int = WIDTH) -> Tensor:
    return (length,), [value] * length


def write_tensors(folder: Path, tensors: dict[str, Tensor]) -> None:
    header, data = {}, b""
    for name, (shape, values) in tensors.items():
        more = array.array("f", values).tobytes()
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [len(data), len(data) + len(more)]}
        data += more
    head = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(struct.pack("<Q", len(head)) + head + data)


def write_tokenizer(folder: Path, special: list[str], plain: list[str], **model: object) -> list[str]:
    vocabulary = {token: number for number, token in enumerate(special + plain)}
    added = [{"id": vocabulary[token], "content": token, "special": True} for token in special]
    write_json(folder / "tokenizer.json", {"added_tokens": added, "model": {"vocab": vocabulary, **model}})
    return list(vocabulary)


def byte_tokens() -> list[str]:
    """Byte-level BPE spells each byte that does not print as a character from U+0100 on."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    return [chr(code) for code in printable + list(range(256, 512 - len(printable)))]


def write_chat_model(folder: Path) -> None:
    space = "\u0120"
    sentence_end = "." + space
    tokens = write_tokenizer(
        folder, ["<|im_start|>", "<|im_end|>"], byte_tokens() + [sentence_end], type="BPE", merges=[f". {space}"]
    )
    write_json(folder / "config.json", {
        "architectures": ["LlamaForCausalLM"], **SIZES, "num_key_value_heads": HEADS, "vocab_size": len(tokens),
        "max_position_embeddings": 8192, "rms_norm_eps": 1e-5, "rope_theta": 10000,
    })
    write_json(folder / "tokenizer_config.json", {"bos_token": "<|im_start|>", "eos_token": "<|im_end|>"})

    # One dimension is always on, and makes it favour letters and full stops, so that its noise has sentences.
    embedding, head = noise(len(tokens), WIDTH), noise(len(tokens), WIDTH)
    favour = {**dict.fromkeys(string.ascii_lowercase, 2.0), space: 2.1, sentence_end: 2.15}
    for number, token in enumerate(tokens):
        embedding[1][number * WIDTH] = 10.0
        head[1][number * WIDTH] = favour.get(token, 0.0)

    layer = "model.layers.0."
    write_tensors(folder, {
        "model.embed_tokens.weight": embedding,
        "lm_head.weight": head,
        "model.norm.weight": constant(1.0),
        **{f"{layer}{name}_layernorm.weight": constant(1.0) for name in ("input", "post_attention")},
        **{f"{layer}self_attn.{name}_proj.weight": noise(WIDTH, WIDTH) for name in "qkvo"},
        **{f"{layer}mlp.{name}_proj.weight": noise(INNER, WIDTH) for name in ("gate", "up")},
        f"{layer}mlp.down_proj.weight": noise(WIDTH, INNER),
    })


def write_embedding_model(folder: Path) -> None:
    letters = list(string.ascii_lowercase + string.digits)
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokens = write_tokenizer(folder, special, letters + ["##" + letter for letter in letters], type="WordPiece")
    write_json(folder / "config.json", {
        "architectures": ["BertModel"], **SIZES, "vocab_size": len(tokens), "max_position_embeddings": 512,
        "layer_norm_eps": 1e-12, "pooling_mode_mean_tokens": True,
    })
    write_json(folder / "tokenizer_config.json", {f"{token[1:-1].lower()}_token": token for token in special})
    write_json(folder / "modules.json", [{"type": "sentence_transformers.models.Pooling", "path": "."}])

    layer = "encoder.layer.0."
    tensors = {
        f"embeddings.{name}_embeddings.weight": noise(rows, WIDTH)
        for name, rows in (("word", len(tokens)), ("position", 512), ("token_type", 2))
    }
    for name in ("embeddings.", f"{layer}attention.output.", f"{layer}output."):
        tensors[f"{name}LayerNorm.weight"], tensors[f"{name}LayerNorm.bias"] = constant(1.0), constant(0.0)
    shapes = {f"attention.{name}": (WIDTH, WIDTH) for name in ("self.query", "self.key", "self.value", "output.dense")}
    for name, shape in {**shapes, "intermediate.dense": (INNER, WIDTH), "output.dense": (WIDTH, INNER)}.items():
        tensors[f"{layer}{name}.weight"], tensors[f"{layer}{name}.bias"] = noise(*shape), constant(0.0, shape[0])
    write_tensors(folder, tensors)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    random.seed(1)
    write_chat_model(Path(sys.argv[1]))
    write_embedding_model(Path(sys.argv[2]))
