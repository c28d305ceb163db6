"""The process that holds llama.cpp. It takes a job per line of standard input, and answers in JSON lines.

An empty line cancels the job in hand. The worker ends when its input does, so it never outlives its parent.
"""

import json
import os
import signal
import sys
import threading
from queue import SimpleQueue

import psutil
from pydantic import TypeAdapter

from plumbline.errors import PlumblineError
from plumbline.models.devices import CORES
from plumbline.models.llm.prompt import Prompt


def main(path: str, gpu_memory: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Verdicts go first when the cores are scarce. Threads inherit this, so it precedes llama.cpp's.
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    # By default OpenMP spins for milliseconds at each barrier, which on a busy machine slows decoding tenfold.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[jobs], daemon=True).start()

    from llama_cpp._logger import set_verbose

    from plumbline.models.llm.engine import Engine

    set_verbose(False)
    try:
        engine = Engine(path, gpu_memory, threads=min(CORES, max(psutil.cpu_count(logical=False) or 1, 2), 16))
    except PlumblineError as error:
        return _say(error=str(error))
    _say(layers=engine.layers, offloaded=engine.offloaded)
    while True:
        if not (job := jobs.get().strip()):
            continue
        try:
            for pieces in engine.generate(TypeAdapter(list[Prompt]).validate_json(job)):
                _say(pieces=pieces)
                if not jobs.empty():
                    break
            _say(done=True)
        except PlumblineError as error:
            _say(done=True, error=str(error))


def _listen(jobs: SimpleQueue[bytes]) -> None:
    for line in open(sys.stdin.fileno(), "rb", closefd=False):  # noqa: SIM115
        jobs.put(line)
    os._exit(0)


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
