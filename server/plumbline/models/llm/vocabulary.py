"""Between text and a GGUF model's tokens. Only the chat template can produce a control token."""

import ctypes
from typing import Any

import llama_cpp
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter

from plumbline.models.llm.prompt import Prompt

_SLOT = "\ue000"
# Llama 3.2's template would otherwise put today's date in the prompt, and change the output daily.
_DATE = "26 Jul 2024"


class Vocabulary:
    def __init__(self, model: Any, template: str | None = None) -> None:
        self._vocab = llama_cpp.llama_model_get_vocab(model)
        self.size: int = llama_cpp.llama_vocab_n_tokens(self._vocab)
        template = template or (llama_cpp.llama_model_chat_template(model, None) or b"").decode()
        self._first = llama_cpp.llama_vocab_bos(self._vocab)
        last = llama_cpp.llama_vocab_eos(self._vocab)
        eos, bos = (self.spell(token, special=True).decode() if token >= 0 else "" for token in (last, self._first))
        self._format = Jinja2ChatFormatter(template or CHATML_CHAT_TEMPLATE, eos, bos)

    def encode(self, text: str, special: bool = False) -> list[int]:
        data = text.encode(errors="replace")
        tokens = (llama_cpp.llama_token * (len(data) + 2))()
        count = llama_cpp.llama_tokenize(self._vocab, data, len(data), tokens, len(tokens), False, special)
        return list(tokens[:count])

    def first_tokens(self, word: str) -> list[int]:
        """How the word may begin after a space, with or without a capital."""
        return list({self.encode(f" {spelling}")[0] for spelling in (word, word.title())})

    def spell(self, token: int, special: bool = False) -> bytes:
        buffer = ctypes.create_string_buffer(512)
        length = llama_cpp.llama_token_to_piece(self._vocab, token, buffer, len(buffer), 0, special)
        return buffer.raw[: max(length, 0)]

    def ends(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self._vocab, token))

    def chat(self, prompt: Prompt) -> tuple[list[int], list[int]]:
        """The tokens up to the prompt's own text, and those from there to the assistant's first word."""
        messages = prompt.messages()
        empty = [message | {"content": _SLOT} for message in messages]
        *frames, ending = self._format(messages=empty, date_string=_DATE).prompt.split(_SLOT)
        fixed: list[int] = []
        for frame, content in zip(frames, [*prompt.fixed, ""], strict=True):
            fixed += self.encode(frame, special=True) + self.encode(content)
        if llama_cpp.llama_vocab_get_add_bos(self._vocab) and fixed[:1] != [self._first]:
            fixed.insert(0, self._first)
        return fixed, self.encode(prompt.text) + self.encode(ending, special=True)
