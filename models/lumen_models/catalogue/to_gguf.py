"""Converts safetensors to a quantized GGUF, without torch."""

import base64
import ctypes
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import numpy as np
from numpy.typing import NDArray

from lumen_models._errors import ModelError
from lumen_models.runtime import last_complaint

Json = dict[str, Any]
Tensors = Iterator[tuple[str, NDArray[Any]]]
_PRE_TOKENIZER = {"llama": "smollm", "smollm3": "smaug-bpe"}
_ROWS_AT_ONCE = 4096
_ROBERTA_FIRST_POSITION = 2  # but for that, it is BERT


def convert(family: str, source: Path, target: Path, quantization: str) -> None:
    """`family` is `decoder` (SmolLM2, SmolLM3) or `encoder` (BERT with a unigram tokenizer)."""
    config = _json(source, "config")
    wide = target.with_suffix(".f16")
    if config["model_type"] == "xlm-roberta":
        config["max_position_embeddings"] -= _ROBERTA_FIRST_POSITION
    writer = gguf.GGUFWriter(wide, "bert" if family == "encoder" else config["model_type"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    describe, tensors = _FAMILIES[family]
    describe(writer, source, config)
    try:
        _write(writer, list(tensors(source, config)))
        options = llama_cpp.llama_model_quantize_default_params()
        options.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quantization}")
        paths = os.fsencode(wide), os.fsencode(target)
        if llama_cpp.llama_model_quantize(*paths, ctypes.pointer(options)):
            raise ModelError(f"Quantizing failed: {last_complaint()}. Is the disk full?")
    finally:
        writer.close()
        wide.unlink(missing_ok=True)


def _json(source: Path, name: str) -> Json:
    return dict(json.loads((source / f"{name}.json").read_bytes()))


def _mapped(source: Path) -> Tensors:
    """Views of the files, so that a Pi can convert a model larger than its RAM."""
    types = {"BF16": np.uint16, "F32": np.float32}  # numpy has no bfloat16
    for shard in sorted(source.glob("*.safetensors")):
        with shard.open("rb") as file:
            size = int.from_bytes(file.read(8), "little")
            header = json.loads(file.read(size))
        data = np.memmap(shard, mode="r", offset=8 + size)
        for name, info in header.items():
            if info.get("dtype") in types:
                raw = data[slice(*info["data_offsets"])]
                yield name, raw.view(types[info["dtype"]]).reshape(info["shape"])


def _write(writer: gguf.GGUFWriter, tensors: list[tuple[str, NDArray[Any]]]) -> None:
    types = []
    for name, weights in tensors:
        exact = weights.ndim == 1 or name.startswith(("position_embd", "token_types"))
        types.append(kind := np.dtype(np.float32 if exact else np.float16))
        shape = (weights.size // weights.shape[-1], weights.shape[-1])[-weights.ndim :]
        writer.add_tensor_info(name, shape, kind, weights.size * kind.itemsize)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for (_, weights), kind in zip(tensors, types, strict=True):
        stored = np.empty(weights.shape, kind)
        for first in range(0, len(weights), _ROWS_AT_ONCE):
            rows = weights[first : first + _ROWS_AT_ONCE]
            if rows.dtype == np.uint16:
                rows = (rows.astype(np.uint32) << 16).view(np.float32)
            stored[first : first + _ROWS_AT_ONCE] = rows
        writer.write_tensor_data(stored)


def _describe_decoder(writer: gguf.GGUFWriter, source: Path, config: Json) -> None:
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    tokenizer = _json(source, "tokenizer")
    added = tokenizer["added_tokens"]
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    types = [int(gguf.TokenType.NORMAL)] * len(ids)
    for token in added:
        special = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        types[token["id"]] = int(special)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZER[config["model_type"]])
    writer.add_token_list(sorted(ids, key=ids.get))
    writer.add_token_types(types)
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template = _json(source, "tokenizer_config").get("chat_template")
    writer.add_chat_template(template or (source / "chat_template.jinja").read_text("utf-8"))


def _decoder_tensors(source: Path, config: Json) -> Tensors:
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in _mapped(source):
        if count := heads.get(name.split(".")[-2]):  # llama.cpp interleaves the rotary halves
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2)
        yield str(names.get_name(name, try_suffixes=(".weight",))), weights


def _describe_encoder(writer: gguf.GGUFWriter, source: Path, config: Json) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    tokenizer = _json(source, "tokenizer")
    vocabulary, unknown = tokenizer["model"]["vocab"], tokenizer["model"]["unk_id"]
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    spare = range(len(vocabulary), config["vocab_size"])
    types = [gguf.TokenType.NORMAL] * len(vocabulary) + [gguf.TokenType.UNUSED] * len(spare)
    for index in special.values():
        types[index] = gguf.TokenType.UNKNOWN if index == unknown else gguf.TokenType.CONTROL
    writer.add_tokenizer_model("t5")
    writer.add_tokenizer_pre("default")
    writer.add_token_list([piece for piece, _ in vocabulary] + [f"[PAD{i}]" for i in spare])
    writer.add_token_scores([float(score) for _, score in vocabulary] + [-1e4] * len(spare))
    writer.add_token_types([int(kind) for kind in types])
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    charsmap = tokenizer["normalizer"]["precompiled_charsmap"]
    writer.add_precompiled_charsmap(base64.b64decode(charsmap))
    writer.add_bos_token_id(special["<s>"])
    writer.add_eos_token_id(special["</s>"])
    writer.add_pad_token_id(special["<pad>"])
    writer.add_unk_token_id(unknown)
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def _encoder_tensors(source: Path, config: Json) -> Tensors:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    for name, weights in _mapped(source):
        name = name.removeprefix("roberta.")
        if "position_embeddings" in name:
            weights = weights[-config["max_position_embeddings"] :]
        if not name.startswith(("pooler", "classifier")):
            yield str(names.get_name(name, try_suffixes=(".weight", ".bias"))), weights


_FAMILIES = {
    "decoder": (_describe_decoder, _decoder_tensors),
    "encoder": (_describe_encoder, _encoder_tensors),
}
