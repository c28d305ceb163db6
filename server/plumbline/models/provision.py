"""Getting a machine ready for explanations, and saying how far that has come."""

import shutil
import threading
from contextlib import suppress
from functools import cached_property

from filelock import FileLock

from plumbline.errors import LlmUnavailable, PlumblineError
from plumbline.models import installation
from plumbline.models.card import read_card
from plumbline.models.catalogue import EMBEDDER, LlmModel, Source, adapted_source, choose_llm, small_llm
from plumbline.models.choice import SHIPPED
from plumbline.models.conversion import convert
from plumbline.models.devices import Gpu, find_gpu
from plumbline.models.downloads import download, fetched, fetched_bytes
from plumbline.models.llm.status import LlmStatus
from plumbline.settings import Settings


class Provision:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.folder = settings.home / "models"
        self._step: str | None = None
        self._source: Source | None = None
        self.failure: str | None = None

    @cached_property
    def gpu(self) -> Gpu | None:
        return find_gpu()

    @property
    def busy(self) -> bool:
        return self._step is not None

    @property
    def model(self) -> LlmModel:
        best, small = self._best_model(), small_llm(self.folder)
        return small if not self._settings.llm and not best.path.exists() and small.path.exists() else best

    @property
    def usable_gpu(self) -> Gpu | None:
        return self.gpu if self.gpu and self.gpu.kind.lower() in installation.installed_backends() else None

    def status(self) -> LlmStatus:
        model, gpu, source = self.model, self.usable_gpu, self._source
        status = LlmStatus(state="asleep", model=model.name, licence=model.licence, device=gpu.kind if gpu else "CPU")
        if self.gpu and not gpu:
            advice = f"{self.gpu.name} is unused: llama.cpp has no {self.gpu.kind} support here. Run `plumbline setup`."
            status = status.model_copy(update={"advice": advice})
        if step := self._step:
            sizes = {"fetched": fetched_bytes(source, self.folder), "size": source.size} if source else {}
            return status.model_copy(update={"state": "preparing", "message": step, **sizes})
        if model.path.exists() and installation.installed_backends():
            return status
        if self.failure:
            return status.model_copy(update={"state": "failed", "message": self.failure})
        message = "Explanations need a language model. Run `plumbline setup` to get it."
        if not model.ready and not model.path.exists():
            message = f"{model.path} does not exist. Correct PLUMBLINE_LLM."
        return status.model_copy(update={"state": "missing", "message": message})

    def start(self, models: bool = True) -> threading.Thread:
        """Installs and fetches what is missing, in the background. `failure` tells how it ended."""
        self._step, self.failure = "Checking what is installed.", None
        thread = threading.Thread(target=self._prepare, args=[models], name="provision", daemon=True)
        thread.start()
        return thread

    def _prepare(self, models: bool) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / "lock"):
                if not self._settings.endpoint:
                    self._install_llama()
                if models:
                    self._fetch_models()
        except (PlumblineError, OSError) as error:
            self.failure = f"{error}\nRun `plumbline setup` to try again."
        finally:
            self._step = self._source = None

    def _install_llama(self) -> None:
        if self.gpu and not self.usable_gpu:
            self._report(f"Installing llama.cpp for {self.gpu.kind}. A build from source can take half an hour.")
            try:
                return installation.install_llama(self.gpu)
            except LlmUnavailable as error:
                self.failure = f"{self.gpu.name} stays unused. CUDA needs NVIDIA's CUDA Toolkit. {error}"
        elif installation.installed_backends():
            return
        then = self._best_model()
        after = f" Then {then.name} ({then.licence}) is fetched." if then.licence and not then.path.exists() else ""
        self._report(f"Installing llama.cpp. A build from source takes about ten minutes.{after}")
        installation.install_llama(None)

    def _fetch_models(self) -> None:
        self._report("Downloading all-MiniLM-L6-v2 (Apache-2.0).", EMBEDDER)
        fetched(EMBEDDER, self.folder)
        if not self._settings.endpoint:
            self._fetch_llm()
        if base := read_card(SHIPPED / "stance").adapts:
            self._report(f"Downloading {base} (Apache-2.0), for stance.", adapted_source(base))
            fetched(adapted_source(base), self.folder)

    def _fetch_llm(self) -> None:
        best = self._best_model()
        if not self._settings.llm and best != small_llm(self.folder):
            with suppress(LlmUnavailable):
                return self._fetch(best)
            best = small_llm(self.folder)
        self._fetch(best)

    def _fetch(self, model: LlmModel) -> None:
        if model.path.exists():
            return
        if not model.ready:
            raise LlmUnavailable(f"{model.path} does not exist. Correct PLUMBLINE_LLM.")
        title = f"{model.name} ({model.licence or 'see its page on the hub for the licence'})"
        try:
            self._report(f"Downloading {title}.", model.ready)
            min(download(model.ready, self.folder).rglob("*.gguf")).replace(model.path)
        except LlmUnavailable:
            if not model.weights:
                raise
            self._report(f"Downloading the publisher's weights of {title}.", model.weights)
            weights = download(model.weights, self.folder)
            self._report(f"Converting {title}. This takes a few minutes, once.")
            installation.install_converter()
            convert(weights, model.path, self.folder)
            shutil.rmtree(weights)

    def _best_model(self) -> LlmModel:
        return choose_llm(self._settings.llm, self.usable_gpu, self.folder)

    def _report(self, step: str, source: Source | None = None) -> None:
        self._step, self._source = step, source
