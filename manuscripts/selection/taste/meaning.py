"""What a cosine between words and a picture amounts to. docs/search.md has the measurements behind the numbers."""

import math
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numkong
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

SUBJECTS_FILE = Path(__file__).with_name("subjects.toml")
VECTORS_FILE = Path(__file__).with_name("meanings.safetensors")
COMMON_TO_ALL_WORDS = 0.75
WEAKER_BY = 0.025
UNDER_A_SUBJECT, FOR_A_HEADING = 0.14, 0.165


class Vocabulary(NamedTuple):
    groups: dict[str, list[str]]
    names: list[str]  # the subjects, and then the words that draw pictures away from them


@cache
def vocabulary() -> Vocabulary:
    listed = tomllib.loads(SUBJECTS_FILE.read_text("utf-8"))
    groups = listed["subjects"]
    return Vocabulary(groups, [name for names in groups.values() for name in names] + listed["others"])


@cache
def shipped_vectors() -> dict[str, NDArray[np.float32]]:
    """`subjects` has a row for each name of the vocabulary; `typical` is the mean of the training pictures."""
    return {name: vectors.astype(np.float32) for name, vectors in load_file(VECTORS_FILE).items()}


def distinctive(words: NDArray[np.float32]) -> NDArray[np.float32]:
    """Less what all words have in common, which would favour blurred pictures over busy scenes."""
    rest = words - COMMON_TO_ALL_WORDS * shipped_vectors()["subjects"].mean(0)
    return np.asarray(rest / np.linalg.norm(rest, axis=-1, keepdims=True))


@cache
def subject_vectors() -> NDArray[np.float32]:
    return distinctive(shipped_vectors()["subjects"])


def least_match(best: float, pictures: int) -> float:
    """A subject is there only if its best match beats chance, which reaches higher among more pictures."""
    chance = min(0.155, max(0.1, 0.115 + 0.0166 * math.log(max(1, pictures) / 300)))
    # Once it is there, less will do; but words that fit one picture very well fit all of them better.
    return chance if best < chance else min(best, max(0.074 + 0.23 * best, chance - WEAKER_BY))


def shows(pictures: NDArray[np.float32], words: NDArray[np.float32]) -> NDArray[np.float32]:
    """From 0 to 1, for each picture and each phrase: how far it stands out, for that phrase, from a typical one."""
    standing = (pictures - shipped_vectors()["typical"]) @ distinctive(words).T
    return np.asarray(0.5 + 0.5 * np.tanh((standing - 0.065) / 0.025))


class Readings(NamedTuple):
    """For each picture."""

    subjects: NDArray[np.int16]  # its nearest in the vocabulary
    cosines: NDArray[np.float32]


def readings_of(vectors: NDArray[np.float16] | None, count: int) -> Readings:
    if vectors is None:
        return Readings(np.zeros(count, np.int16), np.zeros(count, np.float32))
    cosines = np.asarray(numkong.Tensor(vectors).astype("float32")) @ subject_vectors().T
    return Readings(cosines.argmax(1).astype(np.int16), cosines.max(1))
