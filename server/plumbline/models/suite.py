"""The models that the features share. Each is loaded when it is first needed."""

import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, get_args

from filelock import BaseFileLock

from plumbline import storage
from plumbline.errors import LlmUnavailable
from plumbline.models.card import CARD, Card, Role, read_card
from plumbline.models.catalogue import EMBEDDER
from plumbline.models.choice import SHIPPED, model_folder
from plumbline.models.downloads import fetched
from plumbline.models.embeddings import Embedder
from plumbline.models.encoder import Encoder
from plumbline.models.llm.prompt import Lines, Prompt
from plumbline.models.llm.service import HEARTBEAT, Llm
from plumbline.models.llm.status import Waiting
from plumbline.models.pairs import PairClassifier
from plumbline.models.provision import Provision
from plumbline.settings import Settings

_Value = TypeVar("_Value")


class Models:
    """Encoders need no lock on the home folder; the LLM takes it, unless `shared` says that this is a second copy."""

    def __init__(self, settings: Settings, shared: bool = False) -> None:
        self.settings = settings
        self.provision = Provision(settings)
        self.llm = Llm(settings, self.provision)
        self._shared = shared
        self._guard = threading.Lock()
        self._loaded: dict[tuple[Path, object], tuple[int, Any]] = {}
        self._loading: dict[tuple[Path, object], threading.Lock] = {}
        self._home: BaseFileLock | None = None

    @property
    def encoder(self) -> Encoder:
        return self.load("text", Encoder)

    @property
    def shipped_encoder(self) -> Encoder:
        """For checkability and sentiment, which a user's own text model need not have learnt."""
        return self.load_from(SHIPPED / "text", Encoder)

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(fetched(EMBEDDER, self.provision.folder))

    @cached_property
    def quick_embedder(self) -> Embedder:
        """The same model in int8, for work in bulk."""
        return Embedder(fetched(EMBEDDER, self.provision.folder), "model_quantized.onnx")

    @cached_property
    def entailment(self) -> PairClassifier:
        return PairClassifier(SHIPPED / "stance", self.provision.folder, adapted=False)

    def card(self, folder: Path) -> Card:
        return self.load_from(folder, read_card)

    def pair_classifier(self, folder: Path) -> PairClassifier:
        return PairClassifier(folder, self.provision.folder)

    def load(self, role: Role, loader: Callable[[Path], _Value]) -> _Value:
        """What `loader` makes of the role's folder. It follows `plumbline models use` without a restart."""
        return self.load_from(model_folder(self.settings.home, role), loader)

    def load_from(self, folder: Path, loader: Callable[[Path], _Value]) -> _Value:
        edition = (folder / CARD).stat().st_mtime_ns if (folder / CARD).exists() else 0
        key = folder, loader
        # A lock for each, so that a verdict never waits for another model to load.
        with self._loading.setdefault(key, threading.Lock()):
            if not (loaded := self._loaded.get(key)) or loaded[0] != edition:
                self._loaded[key] = loaded = edition, loader(folder)
                self._forget_unused(folder)
        value: _Value = loaded[1]
        return value

    def _forget_unused(self, folder: Path) -> None:
        used = {folder, *SHIPPED.iterdir(), *(model_folder(self.settings.home, role) for role in get_args(Role))}
        for key in [key for key in list(self._loaded) if key[0] not in used]:
            self._loaded.pop(key, None)

    def own_home(self) -> None:
        with self._guard:
            self._home = self._home or storage.own(self.settings.home)

    def close(self) -> None:
        self.llm.close()
        if self._home:
            self._home.release()
        self._home = None

    def await_llm(self) -> Generator[Waiting, None, None]:
        if not self._shared:
            self.own_home()
        while self.provision.busy:
            yield Waiting(llm=self.llm.status())
            time.sleep(HEARTBEAT)
        if (status := self.llm.status()).state in ("missing", "failed"):
            raise LlmUnavailable(status.message)

    def write(
        self, prompts: Sequence[Prompt], bulk: bool = False, show: Callable[[Lines], _Value] | None = None
    ) -> Generator[Waiting | _Value, None, Lines]:
        """Returns the lines. Meanwhile it yields what `show` makes of them so far. Closing it cancels the work."""
        yield from self.await_llm()
        written: Lines = []
        with closing(self.llm.write(prompts, bulk)) as steps:
            for lines, done in steps:
                if done:
                    written = lines
                else:
                    yield show(lines) if lines and show else Waiting(llm=self.llm.status())
        return written
