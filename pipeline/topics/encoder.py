"""Sentence vectors from a quantized MiniLM, on the CPU and without torch."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from pipeline.downloads import hub_file
from pipeline.vectors import DIMENSIONS, Vectors, unit

MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256


def prepare() -> tuple[Path, Path]:
    """Fetch the model if this machine lacks it."""
    return hub_file(MODEL, "onnx/model_quantized.onnx"), hub_file(MODEL, "tokenizer.json")


@cache
def _load() -> tuple[onnxruntime.InferenceSession, CompiledTokenizer]:
    model, vocabulary = prepare()
    tokenizer = Tokenizer.from_file(str(vocabulary))
    tokenizer.padding = None
    tokenizer.truncation = Truncation(MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    # Spinning threads would take the cores from the web server and the other workers.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"]), tokenizer.compile()


def encode(texts: Sequence[str]) -> Vectors:
    """A unit vector for each text. Texts run one by one: in a batch, quantization lets them affect each other."""
    session, tokenizer = _load()
    vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
    for row, text in enumerate(texts):
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors[row] = session.run(None, inputs)[0][0].mean(axis=0)
    return unit(vectors)
