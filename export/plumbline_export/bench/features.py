"""Timing stance and headlines."""

from pathlib import Path

from plumbline import Plumbline
from plumbline.models.provision import Provision
from plumbline.settings import load_settings
from plumbline_export.bench.texts import Texts
from plumbline_export.bench.timing import Timing, rows
from plumbline_export.harness.homes import share_downloads
from plumbline_export.harness.servers import Server

_PROPOSITION = "The government should restrict immigration"
_PAGES = 6


def stance_and_headlines(texts: Texts, folder: Path) -> list[str]:
    claims, stance, headlines = (Timing("Plumbline, over HTTP") for _ in range(3))
    server = Server(share_downloads(folder / "features"), "--llm", Provision(load_settings()).model.path)
    try:
        with Plumbline(home=server.home) as plumbline:
            plumbline.stance(_PROPOSITION, texts.sentences[0])
            for page in texts.pages[:_PAGES]:
                claims.time(plumbline.stance, None, page)
                stance.time(plumbline.stance, _PROPOSITION, page)
            stance.megabytes = server.megabytes
            plumbline.headlines(texts.pages[-1])
            for page in texts.pages[:_PAGES]:
                headlines.time(plumbline.headlines, page)
            headlines.megabytes = server.megabytes
    finally:
        server.stop()
    zero_shot = _zero_shot(texts)
    return [
        *rows("Stance of a 1,000-word page", [stance, zero_shot]),
        *rows("Its claims worth checking", [claims]),
        *rows("Its other headlines", [headlines]),
    ]


def _zero_shot(texts: Texts) -> Timing:
    """The usual way to get a stance without training: the same NLI model, in a pipeline."""
    from transformers import pipeline

    from plumbline.text.sentences import split_sentences
    from plumbline_export.stance.training import NLI

    timing, classify = Timing("the same NLI model, `transformers` pipeline"), pipeline("text-classification", NLI)
    for page in texts.pages[:_PAGES]:
        pairs = [
            {"text": text, "text_pair": _PROPOSITION}
            for text in sorted((s.text for s in split_sentences(page)), key=len)
        ]
        timing.time(lambda pairs: classify(pairs, batch_size=8), pairs)
    return timing
