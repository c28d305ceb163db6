import os

import pytest

from plumbline.errors import LlmUnavailable, PlumblineError
from plumbline.models import installation, provision
from plumbline.models.catalogue import choose_llm
from plumbline.models.devices import Gpu, find_gpu, layers_that_fit
from plumbline.models.provision import Provision
from plumbline.settings import Settings

GB = 10**9
CARD = Gpu("CUDA", "NVIDIA RTX 4070", 12 * GB, 11 * GB, (12, 4), 8.9)
NVIDIA_SMI = """#!/bin/sh
if [ $# = 0 ]; then echo "| NVIDIA-SMI 550.54  Driver Version: 550.54  CUDA Version: 12.4 |"
else echo "NVIDIA RTX 4070, 12282, 11000, 8.9"; fi
"""


def test_the_driver_decides_whether_there_is_a_gpu(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("platform.system", lambda: "Linux")
    assert find_gpu() is None
    (tmp_path / "nvidia-smi").write_text(NVIDIA_SMI)
    (tmp_path / "nvidia-smi").chmod(0o755)
    assert find_gpu() == Gpu("CUDA", "NVIDIA RTX 4070", 12282 << 20, 11000 << 20, (12, 4), 8.9)


@pytest.mark.parametrize(
    ("gpu", "best"),
    [
        (None, ["cpu"]),
        (Gpu("Metal", "Apple", GB, GB), ["metal"]),
        (CARD, ["cu124"]),
        (Gpu("CUDA", "New", GB, GB, (13, 1), 9.0), ["cu130"]),
        (Gpu("CUDA", "Old card, new driver", GB, GB, (13, 0), 6.1), ["cu125"]),
        (Gpu("CUDA", "Ancient", GB, GB, (11, 4), 3.5), []),
    ],
)
def test_the_wheel_suits_driver_and_card(gpu, best):
    assert installation.wheel_flavours(gpu)[:1] == best


def test_where_no_wheel_can_be_had_cuda_is_built_from_source(monkeypatch):
    builds = []

    def run(*arguments, doing, **environment):
        if "--index-url" in arguments:
            raise LlmUnavailable("unreachable")
        builds.append(environment["CMAKE_ARGS"])

    monkeypatch.setattr(installation, "run_python", run)
    installation.install_llama(CARD)
    assert builds == ["-DLLAVA_BUILD=OFF -DGGML_CUDA=ON"]


def test_the_large_model_is_chosen_only_where_it_has_room(tmp_path):
    gpus = [CARD, Gpu("CUDA", "Small", 4 * GB, 4 * GB), None]
    assert [choose_llm(None, gpu, tmp_path).name[:7] for gpu in gpus] == ["Llama-3", "SmolLM2", "SmolLM2"]
    with pytest.raises(PlumblineError, match="neither a GGUF file"):
        choose_llm("llama3", None, tmp_path)


def test_as_many_layers_as_fit_are_offloaded(tmp_path):
    model = tmp_path / "model.gguf"
    model.touch()
    os.truncate(model, 5 * GB)
    assert [layers_that_fit(str(model), 32, GB // 2, free * GB) for free in (0, 4, 8)] == [0, 18, 32]


def test_an_unused_gpu_is_reported_with_the_command_that_fixes_it(home, monkeypatch):
    monkeypatch.setattr(provision, "find_gpu", lambda: CARD)
    monkeypatch.setattr(installation, "installed_backends", lambda: {"cpu"})
    status = Provision(Settings(home=home)).status()
    assert (status.device, status.model[:7]) == ("CPU", "SmolLM2")
    assert "RTX 4070 is unused" in status.advice
    assert "`plumbline setup`" in status.advice


def test_a_finished_set_up_needs_no_network(stocked_home, monkeypatch):
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("It went online."))
    again = Provision(Settings(home=stocked_home(), llm="HuggingFaceTB/SmolLM2-135M-Instruct"))
    again.start().join()
    assert (again.failure, again.status().state) == (None, "asleep")
