"""Chroma, set up to stay on this machine and to measure cosines. Importing it takes a second, so that is put off."""

from functools import cache
from pathlib import Path
from typing import Any


@cache
def memory_store() -> Any:
    import chromadb

    return chromadb.EphemeralClient(_settings())


def disk_store(folder: Path) -> Any:
    """Only the process that owns the home folder may open it."""
    import chromadb
    from chromadb.api.shared_system_client import SharedSystemClient

    try:
        return chromadb.PersistentClient(folder, _settings())
    except BaseException:
        # Chroma would hand the half-opened store to the next caller, even after the folder has been replaced.
        SharedSystemClient.clear_system_cache()
        raise


def cosine_collection(store: Any, name: str) -> Any:
    search = {"hnsw": {"space": "cosine", "ef_search": 200}}
    return store.get_or_create_collection(name, configuration=search, embedding_function=None)


def _settings() -> Any:
    from chromadb.config import Settings

    # Neither the environment nor a `.env` file may name a Chroma server to which the vectors would go.
    return Settings(
        _env_file=None,
        chroma_api_impl="chromadb.api.rust.RustBindingsAPI",
        chroma_otel_collection_endpoint="",
        anonymized_telemetry=False,
    )
