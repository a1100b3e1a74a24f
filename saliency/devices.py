import torch

from saliency.errors import ModelError


def choose_device(name: str = "auto") -> torch.device:
    """The named device, or for "auto" the best one present."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.ones(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0]
        raise ModelError(f"The device {name!r} cannot be used ({reason}). Try --device cpu.") from error
    return device
