"""Convert a model on the hub to GGUF, for machines that cannot fetch a ready one: a SmolLM2 or
SmolLM3 chat model, or a BERT sentence encoder such as MiniLM.

Usage: convert_model.py REPOSITORY OUTPUT.gguf
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy the bfloat16 that the weights are stored in)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

QUANTIZATION = gguf.GGMLQuantizationType.Q8_0


# llama.cpp's name for the way that each architecture's tokenizer splits text.
SPLITTING = {"llama": "smollm", "smollm3": "smaug-bpe"}


def read_text(repository: str, name: str) -> str:
    return Path(hf_hub_download(repository, name)).read_text()


def read_json(repository: str, name: str) -> dict:
    return json.loads(read_text(repository, name))


def read_tensors(repository: str, config: dict) -> Iterator[tuple[str, np.ndarray]]:
    files = {"model.safetensors"}
    if config["model_type"] == "smollm3":
        files = set(read_json(repository, "model.safetensors.index.json")["weight_map"].values())
    for file in sorted(files):
        with safe_open(hf_hub_download(repository, file), "numpy") as tensors:
            for name in tensors.keys():  # noqa: SIM118  (the handle is not iterable)
                yield name, tensors.get_tensor(name).astype(np.float32)


def write_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def write_tokenizer(writer: gguf.GGUFWriter, repository: str, config: dict) -> None:
    tokenizer = read_json(repository, "tokenizer.json")
    added = tokenizer["added_tokens"]
    vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    tokens = sorted(vocabulary, key=vocabulary.get)
    control = {token["content"] for token in added if token["special"]}
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(SPLITTING[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template = read_json(repository, "tokenizer_config.json").get("chat_template")
    writer.add_chat_template(template or read_text(repository, "chat_template.jinja"))


def interleave_rotary_halves(weights: np.ndarray, heads: int) -> np.ndarray:
    """The hub keeps each head's rotary pairs in two halves; llama.cpp wants them adjacent."""
    halves = weights.reshape(heads, 2, -1, weights.shape[1])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def add_tensor(writer: gguf.GGUFWriter, name: str, weights: np.ndarray, exact: bool) -> None:
    if exact or weights.ndim == 1:
        writer.add_tensor(name, weights)
    else:
        writer.add_tensor(name, gguf.quants.quantize(weights, QUANTIZATION), raw_dtype=QUANTIZATION)


def write_weights(writer: gguf.GGUFWriter, repository: str, config: dict) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in read_tensors(repository, config):
        heads = rotated.get(name.split(".")[-2])
        ordered = interleave_rotary_halves(weights, heads) if heads else weights
        add_tensor(writer, names.get_name(name, try_suffixes=(".weight",)), ordered, exact=False)


def write_word_pieces(writer: gguf.GGUFWriter, repository: str) -> None:
    """The hub marks the pieces that continue a word; llama.cpp marks those that start one."""
    tokenizer = read_json(repository, "tokenizer.json")
    vocabulary = tokenizer["model"]["vocab"]
    control = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("bert")
    writer.add_token_list(
        [t if t in control else t[2:] if t.startswith("##") else f"\u2581{t}" for t in tokens]
    )
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in control else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_bos_token_id(vocabulary["[CLS]"])
    writer.add_sep_token_id(vocabulary["[SEP]"])
    writer.add_unk_token_id(vocabulary["[UNK]"])
    writer.add_pad_token_id(vocabulary["[PAD]"])


def write_encoder(writer: gguf.GGUFWriter, repository: str, config: dict) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    write_word_pieces(writer, repository)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    for name, weights in read_tensors(repository, config):
        if not name.startswith(("pooler.", "embeddings.position_ids")):
            target = names.get_name(name, try_suffixes=(".weight", ".bias"))
            add_tensor(
                writer, target, weights, exact=target.startswith(("position", "token_types"))
            )


def write_chat_model(writer: gguf.GGUFWriter, repository: str, config: dict) -> None:
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    write_tokenizer(writer, repository, config)
    write_weights(writer, repository, config)


def convert(repository: str, output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    unfinished = output.with_suffix(".part")
    config = read_json(repository, "config.json")
    writer = gguf.GGUFWriter(unfinished, config["model_type"])
    writer.add_name(repository)
    write_shape(writer, config)
    write_rest = write_encoder if config["model_type"] == "bert" else write_chat_model
    write_rest(writer, repository, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.rename(output)


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))
