"""Speech through Piper."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from lumen_models._errors import ModelError
from lumen_models.hearing import Samples
from lumen_models.runtime import cores, usable_cores

_FULL_STOP_S = 0.2  # Piper leaves no pause after a sentence


class Piper:
    """`path` is a voice's .onnx file with its .onnx.json beside it, or the folder of the two."""

    def __init__(self, path: Path, *, steady: bool = False) -> None:
        """`steady` makes the same words give the same sound."""
        model = next(path.glob("*.onnx"), path) if path.is_dir() else path
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(4, usable_cores())
        # The chat model writes between clauses: hold on to neither its cores nor its memory.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower class
            raise ModelError(
                f"{path} is no Piper voice ({error}). Remove it and fetch it again."
            ) from error
        self.name, self.rate = model.stem, config.sample_rate
        self._voice = PiperVoice(session, config, download_dir=model.parent)
        noise = 0.0 if steady else None
        self._manner = SynthesisConfig(noise_scale=noise, noise_w_scale=noise)
        self.speak("a")  # the first run is slow

    def speak(self, text: str, pace: float | None = None) -> Samples:
        """`pace` stretches the speech."""
        manner = replace(self._manner, length_scale=pace)
        with cores.urgently():
            pieces = [part.audio_float_array for part in self._voice.synthesize(text, manner)]
        pause = _FULL_STOP_S if text.endswith(tuple(".!?。")) else 0
        return np.concatenate([*pieces, np.zeros(int(pause * self.rate))], dtype=np.float32)
