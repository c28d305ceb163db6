"""Settings. A flag beats the environment, which beats `config.toml` in the home folder."""

import hashlib
import os
import tomllib
from pathlib import Path

from platformdirs import user_data_path
from pydantic import BaseModel, Field, ValidationError

from plumbline.errors import PlumblineError, explain_invalid


class Settings(BaseModel, frozen=True, extra="forbid"):
    home: Path
    port: int = Field(8737, ge=1, le=65535)
    # A GGUF file, a hub repository or an OpenAI-compatible URL. Without it the device decides.
    llm: str | None = None
    # Which of an endpoint's models to ask, and its key.
    llm_model: str | None = None
    llm_key: str | None = Field(None, repr=False)
    # A folder in which all that the LLM writes is kept, so that a long job can be resumed. Nothing streams then.
    llm_cache: Path | None = None
    # The LLM gives its memory back after this long without work. 0 keeps it loaded.
    idle_minutes: float = Field(15, ge=0)
    # A neighbour joins a sentence when their cosine similarity exceeds this.
    tau: float = Field(0.4, ge=-1, le=1)

    @property
    def endpoint(self) -> str | None:
        return self.llm if self.llm and self.llm.lower().startswith(("http://", "https://")) else None

    @property
    def fingerprint(self) -> dict[str, str]:
        """Digests of the settings that were given and that shape an explanation. An address may hold a password."""
        given = self.model_dump(include={"llm", "llm_model", "tau"}, exclude_unset=True)
        return {
            name: hashlib.sha256(str(value).encode(errors="replace")).hexdigest()[:16] for name, value in given.items()
        }


def load_settings(**flags: object) -> Settings:
    environment = {name: os.environ.get(f"PLUMBLINE_{name.upper()}") or None for name in Settings.model_fields}
    given = {name: value for source in (environment, flags) for name, value in source.items() if value is not None}
    home = Path(str(given.get("home") or user_data_path("plumbline", appauthor=False))).expanduser().resolve()
    config = home / "config.toml"
    try:
        stored = tomllib.loads(config.read_text("utf-8-sig")) if config.exists() else {}
        return Settings.model_validate(stored | given | {"home": home})
    except ValidationError as error:
        raise PlumblineError(f"Bad setting {explain_invalid(error)}") from error
    except (OSError, ValueError) as error:
        raise PlumblineError(f"Cannot read {config}: {error}") from error
