"""Decoding many lines at once with llama.cpp. Runs in the worker process only."""

import codecs
import ctypes
import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import llama_cpp
import numpy as np

from plumbline.errors import LlmUnavailable
from plumbline.models.devices import layers_that_fit
from plumbline.models.llm.prompt import Branch, Piece, Prompt, Steps
from plumbline.models.llm.sampling import sample, softmax
from plumbline.models.llm.vocabulary import Vocabulary

CONTEXT = 4096  # tokens
MOST_LINES = 32
# A word of four letters or more before the full stop is rarely an abbreviation.
_SENTENCE_END = re.compile(r'[a-z]{4}(?:"?\.|\.")$')


class _Slot(NamedTuple):
    token: int
    position: int
    sequences: Sequence[int]
    # The line that chooses its next token from this slot's logits.
    line: "_Line | None" = None


@dataclass
class _Line:
    prompt: int
    branch: int
    sequence: int
    budget: int
    banned: list[int]
    text: str
    asked: Branch
    # Of each of the branch's choices.
    chances: list[float] = field(default_factory=list)
    token: int = -1
    position: int = 0
    decoder: codecs.IncrementalDecoder = field(default_factory=lambda: codecs.getincrementaldecoder("utf-8")("ignore"))


class Engine:
    def __init__(self, path: str, gpu_memory: int, threads: int) -> None:
        llama_cpp.llama_backend_init()
        self.gpu_build = bool(llama_cpp.llama_supports_gpu_offload())
        self.layers, cache = _shape(path)
        self.offloaded = layers_that_fit(path, self.layers, cache, gpu_memory) if self.gpu_build else 0
        # The output layer counts as one more.
        model = load_model(path, n_gpu_layers=self.offloaded + (self.offloaded == self.layers))
        self._vocabulary = Vocabulary(model)
        # A cancellation is noticed between chunks.
        self._chunk = 1024 if self.offloaded else 128
        options = llama_cpp.llama_context_default_params()
        options.n_ctx = self._context_size = min(CONTEXT, llama_cpp.llama_model_n_ctx_train(model))
        options.n_batch = options.n_ubatch = self._chunk
        options.n_seq_max, options.kv_unified = MOST_LINES, True
        options.n_threads = options.n_threads_batch = threads
        options.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_ENABLED
        options.op_offload = options.offload_kqv = bool(self.offloaded)
        self._context = llama_cpp.llama_init_from_model(model, options)
        if not self._context:
            raise LlmUnavailable(f"There is not enough memory to run {path}.")
        self._memory = llama_cpp.llama_get_memory(self._context)
        self._batch = llama_cpp.llama_batch_init(self._chunk, 0, MOST_LINES)
        self._states: dict[tuple[int, ...], Any] = {}

    def generate(self, prompts: Sequence[Prompt]) -> Steps:
        """Prompts that share their fixed part, and fit in the context together, are decoded together."""
        lines: list[_Line] = []
        slots: list[_Slot] = []
        shared: list[int] = []
        for index, prompt in enumerate(prompts):
            fixed, own = self._vocabulary.chat(prompt)
            branches = sum(len(self._vocabulary.encode(b.opening)) + b.most_tokens + 1 for b in prompt.branches)
            room = self._context_size - len(fixed) - len(own) - branches
            if room < 0:
                raise LlmUnavailable(f"The text does not fit in this model's context of {self._context_size} tokens.")
            used = len(slots) + sum(line.budget for line in lines)
            if lines and (fixed != shared or used > room or len(lines) + len(prompt.branches) > MOST_LINES):
                yield from self._write(shared, slots, lines)
                lines, slots = [], []
            shared = fixed
            self._lay_out(index, prompt, len(fixed), own, slots, lines)
        yield from self._write(shared, slots, lines)

    def _lay_out(
        self, index: int, prompt: Prompt, start: int, own: list[int], slots: list[_Slot], lines: list[_Line]
    ) -> None:
        """The text is read once for all its lines. Its last token is each line's own, so that each has logits."""
        sequences = range(len(lines), len(lines) + len(prompt.branches))
        slots += [_Slot(token, start + at, sequences) for at, token in enumerate(own[:-1]) if sequences]
        for number, (sequence, branch) in enumerate(zip(sequences, prompt.branches, strict=True)):
            banned = [self._vocabulary.encode(lead + word)[0] for word in branch.avoid for lead in ("", " ")]
            line = _Line(index, number, sequence, branch.most_tokens, banned, branch.opening, branch)
            *opening, last = enumerate([own[-1], *self._vocabulary.encode(branch.opening)], start + len(own) - 1)
            slots += [_Slot(token, position, [sequence]) for position, token in opening]
            slots.append(_Slot(last[1], last[0], [sequence], line))
            lines.append(line)

    def _write(self, fixed: list[int], slots: list[_Slot], lines: list[_Line]) -> Steps:
        yield from self._restore(fixed)
        for line in lines[1:]:
            llama_cpp.llama_memory_seq_cp(self._memory, 0, line.sequence, -1, -1)
        yield from self._decode(slots)
        yield [Piece(line.prompt, line.branch, line.text, tokens=0) for line in lines]
        while lines:
            yield [self._accept(line) for line in lines]
            lines = [line for line in lines if line.budget]
            self._decode_chunk([_Slot(line.token, line.position, [line.sequence], line) for line in lines])

    def _accept(self, line: _Line) -> Piece:
        text, complete = line.decoder.decode(self._vocabulary.spell(line.token)), True
        if line.chances:
            text = "".join(f" {word}={p:.4f}" for word, p in zip(line.asked.choices, line.chances, strict=True))
        elif line.asked.paragraphs:
            complete = False
        else:
            text, newline, _ = text.partition("\n")
            line.text += text
            complete = bool(newline or (_SENTENCE_END.search(line.text) and line.text.count('"') % 2 == 0))
        line.budget = 0 if complete or self._vocabulary.ends(line.token) else line.budget - 1
        return Piece(line.prompt, line.branch, text)

    def _restore(self, fixed: list[int]) -> Steps:
        """Every request starts from the same cells with the same contents, so earlier ones cannot sway it."""
        key = tuple(fixed)
        llama_cpp.llama_memory_clear(self._memory, False)
        if key not in self._states:
            yield from self._decode([_Slot(token, position, [0]) for position, token in enumerate(fixed)])
            state = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size(self._context, 0))()
            llama_cpp.llama_state_seq_get_data(self._context, state, len(state), 0)
            self._states[key] = state
        elif not llama_cpp.llama_state_seq_set_data(self._context, self._states[key], len(self._states[key]), 0):
            raise LlmUnavailable("llama.cpp could not restore the prompt's state.")

    def _decode(self, slots: Sequence[_Slot]) -> Generator[list[Piece], None, None]:
        for start in range(0, len(slots), self._chunk):
            self._decode_chunk(slots[start : start + self._chunk])
            yield []

    def _decode_chunk(self, slots: Sequence[_Slot]) -> None:
        if not slots:
            return
        batch = self._batch
        batch.n_tokens = len(slots)
        for row, slot in enumerate(slots):
            batch.token[row], batch.pos[row], batch.logits[row] = slot.token, slot.position, slot.line is not None
            batch.n_seq_id[row] = len(slot.sequences)
            for column, sequence in enumerate(slot.sequences):
                batch.seq_id[row][column] = sequence
        if code := llama_cpp.llama_decode(self._context, batch):
            raise LlmUnavailable(f"llama.cpp failed to decode (code {code}).")
        for row, slot in enumerate(slots):
            if line := slot.line:
                address = llama_cpp.llama_get_logits_ith(self._context, row)
                logits = np.ctypeslib.as_array(address, (self._vocabulary.size,))
                logits[line.banned] = -np.inf
                line.position = slot.position + 1
                line.token = sample(logits, line.asked.sampling, line.position)
                if line.asked.choices:
                    spellings = [self._vocabulary.first_tokens(word) for word in line.asked.choices]
                    line.chances = softmax([np.logaddexp.reduce(logits[tokens]) for tokens in spellings]).tolist()


def load_model(path: str, **changes: object) -> Any:
    options = llama_cpp.llama_model_default_params()
    for name, value in changes.items():
        setattr(options, name, value)
    if not (model := llama_cpp.llama_model_load_from_file(path.encode(), options)):
        raise LlmUnavailable(f"llama.cpp cannot load {path}. It is damaged, is not a GGUF model, or is too large.")
    return model


def _shape(path: str) -> tuple[int, int]:
    """The number of layers, and the bytes of their key-value cache."""
    model = load_model(path, vocab_only=True, n_gpu_layers=0)

    def field(key: str) -> str:
        buffer = ctypes.create_string_buffer(128)
        llama_cpp.llama_model_meta_val_str(model, key.encode(), buffer, len(buffer))
        return buffer.value.decode()

    keys = ("block_count", "embedding_length", "attention.head_count", "attention.head_count_kv")
    layers, width, heads, shared = (int(field(f"{field('general.architecture')}.{key}") or 0) for key in keys)
    llama_cpp.llama_model_free(model)
    # A key and a value, of two bytes a number.
    return layers, 4 * CONTEXT * layers * (width * shared // heads if shared else width)
