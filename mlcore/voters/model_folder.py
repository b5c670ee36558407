"""A model as a folder of JSON, YAML and safetensors."""

import hashlib
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

from mlcore.annotation import LabelEncoder
from mlcore.classify.ensemble import Calibration, Ensemble
from mlcore.classify.learner import Classifier
from mlcore.classify.linear.learner import LinearClassifier
from mlcore.errors import Refusal, check_version
from mlcore.extract.model import load_span_model
from mlcore.familiarity import Familiarity
from mlcore.findings.model import FindingModel
from mlcore.scheme import dump_scheme, load_scheme, with_codes
from mlcore.voters.identity import MANIFEST, model_identity
from mlcore.voters.model import Model

FORMAT = "goldread-model"
# Version 2 has other phrases, which a reader of version 1 would misread.
VERSION = 2
SPANS = "spans"
FINDINGS = "findings.safetensors"
_REMEDY = "Give a folder written by 'goldread train' or 'goldread export --what model'."


def save_model(model: Model, folder: Path) -> None:
    folder = Path(folder).resolve()
    try:
        check_replaceable(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch:
            _write(model, draft := Path(scratch, "new"))
            if folder.exists():
                folder.rename(Path(scratch, "old"))
            draft.rename(folder)
    except OSError as error:
        raise Refusal(
            f"Cannot write the model to {folder}: {error.strerror}. Choose another folder."
        ) from None


def check_replaceable(folder: Path) -> None:
    """Refuse a place that holds anything other than a model, since saving replaces it whole."""
    if not folder.exists():
        return
    if folder.is_dir():
        held = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
        if not held or (MANIFEST in held and held <= {MANIFEST, *_read_manifest(folder)["files"]}):
            return
    raise Refusal(f"{folder} holds other files than a model's. Choose a new or an empty folder.")


def _write(model: Model, folder: Path) -> None:
    folder.mkdir()
    scheme = model.scheme
    if model.span_model:
        (folder / SPANS).mkdir()
        model.span_model.save(folder / SPANS)
        # The scheme names the folder's own copy of each terminology, and no path of this machine.
        copies = model.span_model.gazetteer.terminology_files
        scheme = with_codes(scheme, {key: f"{SPANS}/{name}" for key, name in copies.items()})
    (folder / "scheme.yaml").write_text(dump_scheme(scheme), encoding="utf-8")
    arrays = {"seen": model.seen, "checked": model.checked, "checked_states": model.checked_states}
    arrays["stands_alone"] = model.stands_alone
    if model.standing is not None:
        arrays["standing"] = model.standing
    if model.familiarity:
        arrays |= model.familiarity.as_arrays()
    if scheme.has_values:
        model.finding_model.save(folder / FINDINGS)
    arrays |= {f"trust.{place}": table for place, table in enumerate(model.rule_trust)}
    ensembles = model.ensembles
    for number, ensemble in enumerate(ensembles):
        # Format 1 keeps its own names for these two, and for the ensembles in the manifest.
        arrays[f"sharpness.{number}"] = ensemble.calibration.inverse_temperature
        arrays[f"leaning.{number}"] = ensemble.calibration.threshold_shift
        for place, member in enumerate(ensemble.members):
            (inner := _member_folder(folder, number, place)).mkdir()
            member.save(inner)
    save_file(
        {name: np.ascontiguousarray(array) for name, array in arrays.items()}, folder / "arrays.safetensors"
    )
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "committees": [[member.kind for member in ensemble.members] for ensemble in ensembles],
        "answered_by": {key: ensembles.index(ensemble) for key, ensemble in model.answered_by.items()},
        "files": {path.relative_to(folder).as_posix(): _checksum(path) for path in files},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def load_model(folder: Path) -> Model:
    """Open a folder that `Model.save` wrote, in this release or an earlier one."""
    folder = Path(folder)
    manifest = _read_manifest(folder)
    check_version(f"The model in {folder}", manifest.get("version"), VERSION)
    for name, checksum in manifest["files"].items():
        if not (folder / name).is_file() or _checksum(folder / name) != checksum:
            raise Refusal(f"The model in {folder} is damaged: {name} is missing or changed. Copy it again.")
    try:
        return _read(folder, manifest)
    except (LookupError, TypeError, AttributeError, OSError):
        raise Refusal(f"The model in {folder} is damaged: {MANIFEST} was changed. Copy it again.") from None


def _read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError):
        raise Refusal(f"{folder} is not a Goldread model: it has no readable {MANIFEST}. {_REMEDY}") from None
    if not (
        isinstance(manifest, dict)
        and manifest.get("format") == FORMAT
        and type(manifest.get("files")) is dict
    ):
        raise Refusal(f"{folder} is not a Goldread model: its {MANIFEST} is another program's. {_REMEDY}")
    return manifest


def _read(folder: Path, manifest: dict[str, Any]) -> Model:
    scheme = load_scheme(folder / "scheme.yaml")
    encoder = LabelEncoder(scheme)
    arrays = load_file(folder / "arrays.safetensors")
    ensembles = [
        Ensemble(
            [
                _read_member(kind, _member_folder(folder, number, place), encoder)
                for place, kind in enumerate(kinds)
            ],
            Calibration(arrays[f"sharpness.{number}"], arrays[f"leaning.{number}"]),
        )
        for number, kinds in enumerate(manifest["committees"])
    ]
    return Model(
        scheme,
        ensembles[0],
        {scheme.by_key[key].key: ensembles[number] for key, number in manifest["answered_by"].items()},
        [arrays[f"trust.{place}"] for place in encoder.place.values()],
        # Older folders lack it.
        arrays.get("stands_alone", np.zeros(len(encoder.labels), dtype=bool)),
        arrays["seen"],
        arrays["checked"],
        arrays["checked_states"],
        load_span_model(folder / SPANS, scheme) if scheme.spans else None,
        FindingModel.load(folder / FINDINGS) if scheme.has_values else FindingModel(),
        arrays.get("standing"),
        familiarity=Familiarity.from_arrays(scheme, arrays),
        identity=model_identity(folder),
    )


def _read_member(kind: str, folder: Path, encoder: LabelEncoder) -> Classifier:
    if kind == LinearClassifier.kind:
        return LinearClassifier.load(folder, encoder)
    from mlcore.classify.transformer.classifier import TransformerClassifier

    return TransformerClassifier.load(folder, encoder)


def _member_folder(folder: Path, ensemble: int, place: int) -> Path:
    return folder / f"member-{ensemble}-{place}"


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
