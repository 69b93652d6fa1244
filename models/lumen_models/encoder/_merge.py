"""Adds what our training changed to a base model's weights."""

from pathlib import Path

import gguf
import numpy as np

_WORDS = "token_embd.weight"


def merge(base: Path, changes: Path, target: Path, words: Path) -> None:
    """Writes the layers to `target`, and the rows of a `WordTable` to `words`.

    A change is stored under its tensor's name as whole steps, with each row's step size.
    """
    source, writer = gguf.GGUFReader(base), gguf.GGUFWriter(target, "bert")
    for name, field in source.fields.items():
        if name.startswith("bert."):
            writer.add_key_value(name, field.contents(), field.types[0])
    # Loading the vocabulary would cost each encoder a second and 100 MB, and it is given vectors.
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(1)
    writer.add_token_type_count(source.fields["tokenizer.ggml.token_type_count"].contents())
    with np.load(changes) as saved:
        for tensor in source.tensors:
            data, kind = tensor.data, tensor.tensor_type
            if tensor.name in saved:
                change = saved[tensor.name] * saved[f"{tensor.name}.step"]
                data = gguf.quantize(gguf.dequantize(data, kind) + change, kind)
            if tensor.name == _WORDS:
                assert kind == gguf.GGMLQuantizationType.Q8_0
                words.write_bytes(data.data)
                data = data[:1]  # llama.cpp insists on a table
            writer.add_tensor(tensor.name, data, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
