"""Likeness of meaning, from a small local model, for the synonyms that matching by words misses."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.features.knowledge.index import SearchIndex
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.features.knowledge.text import clean

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_LEAST, _MOST, _BATCH = 0.35, 30, 32
_INPUTS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
_LENGTHS = {
    "truncation": {"direction": "Right", "max_length": 256, "strategy": "LongestFirst", "stride": 0},
    "padding": {
        "strategy": "BatchLongest",
        "direction": "Right",
        "pad_to_multiple_of": None,
        "pad_id": 0,
        "pad_type_id": 0,
        "pad_token": "[PAD]",
    },
}
"""As ``tokenizer.json`` writes them. The calls that set these differ between versions of the library."""


def _text_of(component: Component) -> str:
    return f"{component.title}. {component.summary}".strip(". ")


class Meanings:
    """The vectors of a base's components, kept in its index."""

    def __init__(self, index: SearchIndex, model: str, root: Path) -> None:
        self._embed = _load(model, root)
        import numpy

        new = "SELECT id, data FROM files WHERE id NOT IN (SELECT id FROM vectors WHERE model = ?)"
        rows = index.db.execute(new, (model,)).fetchall()
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            vectors = self._embed([_text_of(Component.from_json(json.loads(data))) for _id, data in batch])
            with index.db:
                values = (
                    (model, row, vector.tobytes())
                    for (row, _data), vector in zip(batch, vectors, strict=True)
                )
                index.db.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", values)
        rows = index.db.execute(
            "SELECT code, vector FROM vectors JOIN files USING (id) WHERE model = ?", (model,)
        ).fetchall()
        self._codes = [code for code, _vector in rows]
        self._matrix = numpy.array([numpy.frombuffer(vector, "float32") for _code, vector in rows])

    def like(self, component: Component) -> dict[str, float]:
        return self.near(_text_of(component))

    def near(self, text: str) -> dict[str, float]:
        """The nearest components by code, with their cosines."""
        if not self._codes:
            return {}
        cosines = self._matrix @ self._embed([text])[0]
        return {
            self._codes[at]: float(cosines[at])
            for at in (-cosines).argsort()[:_MOST]
            if cosines[at] >= _LEAST
        }


def _load(model: str, root: Path) -> Callable[[Sequence[str]], Any]:
    """``model`` is a folder in the project, or a name on the Hugging Face hub, downloaded the first time."""
    try:
        import numpy
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer
    except ImportError:
        raise EvidenceError(
            "`--semantic` needs the `embeddings` extra: install `sphinx-evidence[embeddings]`"
        ) from None

    def file(name: str) -> str:
        if (root / model).is_dir():
            return str(root / model / name)
        try:
            return str(hf_hub_download(model, name, local_files_only=True))
        except OSError:
            return str(hf_hub_download(model, name))

    try:
        description = json.loads(Path(file("tokenizer.json")).read_bytes()) | _LENGTHS
        tokenizer: Any = Tokenizer.from_str(json.dumps(description))
        session = onnxruntime.InferenceSession(file("onnx/model.onnx"), providers=["CPUExecutionProvider"])
    except Exception as error:  # the hub's client and the loaders raise many kinds
        raise EvidenceError(
            f"cannot load the model `{model}`: {str(error).strip().partition(chr(10))[0]}"
        ) from None
    if hasattr(tokenizer, "compile"):  # from tokenizers 1.0, only the compiled form encodes
        tokenizer = tokenizer.compile()

    def embed(texts: Sequence[str]) -> Any:
        """The mean of the tokens' states, at length 1."""
        encoded = tokenizer.encode_batch([clean(text) for text in texts])
        inputs = {
            each.name: numpy.array([getattr(e, _INPUTS[each.name]) for e in encoded], "int64")
            for each in session.get_inputs()
        }
        states = session.run(None, inputs)[0]
        if states.ndim != 3:
            raise EvidenceError(f"`{model}` is not an embedding model")
        sums = (states * inputs["attention_mask"][:, :, None]).sum(axis=1)
        return (sums / (numpy.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)).astype("float32")

    return embed
