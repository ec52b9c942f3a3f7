"""From PyTorch to ONNX."""

# mypy: disable-error-code="import-untyped"

import inspect
import io
import logging
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from .encoders import RecurrentEncoder, Vectors


def export(network: nn.ModuleDict) -> dict[str, bytes]:
    """A graph for each part. The network is of no use for training afterwards."""
    encoder = network.eval()["encoder"]
    if isinstance(encoder, RecurrentEncoder) and isinstance(encoder.vectors, Vectors):
        encoder.vectors = encoder.vectors.folded()
    spans: Any = network["spans"]
    groups: Any = network["groups"]
    samples = {
        "ids": torch.ones(2, 5, dtype=torch.long),
        "given": torch.zeros(2, 5, dtype=torch.long),
        "form": torch.zeros(2, 5, dtype=torch.long),
        "lengths": torch.tensor([5, 3]),
        "states": torch.zeros(7, spans.first.in_features),
        "hidden": torch.zeros(3, groups.mix.in_features),
    }
    return {f"{name}.onnx": graph(part, samples) for name, part in network.items()}


def graph(part: nn.Module, samples: dict[str, Tensor]) -> bytes:
    names = list(inspect.signature(part.forward).parameters)
    inputs = tuple(samples.get(name, torch.zeros(3, dtype=torch.long)) for name in names)
    axes = {name: {0: f"{name}_rows"} for name in names}
    for name in {"ids", "given", "form"}.intersection(names):
        axes[name][1] = "pieces"
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            part,
            inputs,
            file,  # type: ignore[arg-type]
            input_names=names,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    return file.getvalue()


def quantised(encoder: bytes, recurrent: bool) -> Iterator[bytes]:
    """The encoder with int8 weights: first the fastest form, and then ever gentler ones.

    An LSTM stays in floats: it is about as fast, and does not depend on what else is in a batch.
    """
    from onnxruntime.quantization import quantize_dynamic

    graph = onnx.load_from_string(encoder).graph
    narrowing = {
        one.name for one in graph.initializer if len(one.dims) == 2 and one.dims[0] > one.dims[1]
    }
    # What a feed-forward block's second layer takes in has outliers, so it suffers most.
    fragile = [
        one.name for one in graph.node if one.op_type == "MatMul" and one.input[1] in narrowing
    ]
    forms = [(["Gather", "MatMul"], []), (["Gather", "MatMul"], fragile), (["Gather"], [])]
    with TemporaryDirectory() as folder:
        source, target = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        source.write_bytes(encoder)
        for kinds, spared in forms[-1:] if recurrent else forms:
            logging.disable(logging.WARNING)
            try:
                # Seven bits for weights keep sums from saturating on processors without VNNI.
                quantize_dynamic(
                    source,
                    target,
                    kinds,
                    per_channel=True,
                    reduce_range="MatMul" in kinds,
                    nodes_to_exclude=spared,
                )
            finally:
                logging.disable(logging.NOTSET)
            yield target.read_bytes()
