"""Small entailment models, run on this machine's processor.

Two are asked, since their mistakes differ: a quick one screens every passage, and a larger one must agree.
The thresholds were chosen on the benchmark's tuning set.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.features.audit.config import audit_table
from sphinx_evidence.features.audit.model import Stance


class Scores(NamedTuple):
    entailment: float
    contradiction: float


Scorer = Callable[[str, str], Scores]
"""From a passage and a statement."""


class Judge:
    def __init__(self, name: str, screen: Scorer, confirm: Scorer) -> None:
        self.name = name
        self._screen, self._confirm = screen, confirm

    def stance(self, passage: str, statement: str) -> Stance:
        first = self._screen(passage, statement)
        if first.entailment >= 0.5 and self._confirm(passage, statement).entailment >= 0.1:
            return Stance.SUPPORTS
        if first.contradiction >= 0.5 and self._confirm(passage, statement).contradiction >= 0.99:
            return Stance.CONTRADICTS
        return Stance.LEANS if first.entailment >= 0.3 else Stance.UNDECIDED


def judge_from(config: Config) -> Judge:
    """Load the models, downloading them the first time. Raises `EvidenceError`."""
    names = audit_table(config).judge_models
    scorers = [load_scorer(str(config.root / n) if (config.root / n).is_dir() else n) for n in names]
    return Judge(" + ".join(names), scorers[0], scorers[-1])


def load_scorer(name: str) -> Scorer:
    try:
        import torch
        import transformers
    except ImportError:
        raise EvidenceError("`--judge` needs the `judge` extra: install `sphinx-evidence[judge]`") from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        # A project's settings name the model, so it may bring neither code nor pickles.
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        loader = transformers.AutoModelForSequenceClassification
        model = loader.from_pretrained(name, trust_remote_code=False, use_safetensors=True).float().eval()
    except Exception as error:  # the hub's client and the loaders raise many kinds
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise EvidenceError(f"cannot load the model `{name}`: {reason}") from None
    labels = {label.lower(): index for index, label in model.config.id2label.items()}
    if not labels.keys() >= set(Scores._fields):
        raise EvidenceError(f"`{name}` is no entailment model: its labels are {', '.join(labels)}")

    @cache
    def score(passage: str, statement: str) -> Scores:
        pair = tokenizer(passage, statement, truncation=True, max_length=512, return_tensors="pt")
        with torch.inference_mode():
            chances = model(**pair).logits.softmax(-1)[0].tolist()
        return Scores(*(chances[labels[label]] for label in Scores._fields))

    return score
