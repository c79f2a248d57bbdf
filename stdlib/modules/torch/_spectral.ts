"""Short-time Fourier transforms. Each function is also a method of Tensor."""
from . import fft as _fft
from ._support import _check, _iota, _is_inexact
from ._tensor import Tensor
from .nn.functional._padding import pad as _pad


def _centred_window(window, length, n_fft, like):
    _check(0 < length <= n_fft, "expected 0 < win_length <= n_fft")
    _check(window is None or window.shape == (length,), "expected a window of one dimension, whose size is win_length")
    weights = like.new_ones(length, dtype=like.dtype.to_real()) if window is None else window
    return _pad(weights, ((n_fft - length) // 2, (n_fft - length + 1) // 2))


def stft(
    input: Tensor, n_fft: int, hop_length: int | None = None, win_length: int | None = None,
    window: Tensor | None = None, center: bool = True, pad_mode: str = "reflect", normalized: bool = False,
    onesided: bool | None = None, return_complex: bool | None = None, align_to_window: bool | None = None,
):
    hop, length = n_fft // 4 if hop_length is None else hop_length, n_fft if win_length is None else win_length
    is_complex = input.is_complex() or window is not None and window.is_complex()
    _check(
        is_complex or return_complex is not None, "stft requires the return_complex parameter be given for real inputs"
    )
    _check(
        input.dim() in (1, 2) and _is_inexact(input),
        "stft expects a 1D or 2D tensor of floating point or complex values",
    )
    _check(not (center and align_to_window), "stft: align_to_window can only be set when center is False")
    _check(not (is_complex and onesided), "Cannot have onesided output if window or input is complex")
    signal = _pad(input.unsqueeze(0), (n_fft // 2, n_fft // 2), pad_mode).select(0, 0) if center else input
    _check(
        0 < n_fft <= signal.size(-1) and hop > 0, "stft expects 0 < n_fft <= the signal's length, and hop_length > 0"
    )
    if align_to_window:
        signal = _pad(signal, ((n_fft - length) // 2,) * 2)
    frames = signal.unfold(-1, n_fft, hop) * _centred_window(window, length, n_fft, input)
    norm = "ortho" if normalized else None
    is_whole = is_complex or onesided is not None and not onesided
    spectra = (_fft.fft(frames, norm=norm) if is_whole else _fft.rfft(frames, norm=norm)).mT
    return spectra if return_complex is None or return_complex else spectra.view_as_real()


def _overlapped(frames, hop):
    """The sum of the frames, each `hop` later than the one before."""
    count, size = frames.size(-2), frames.size(-1)
    places = _iota(count, frames).unsqueeze(1) * hop + _iota(size, frames)
    return frames.new_zeros(frames.shape[:-2] + (size + hop * (count - 1),)).index_add(
        -1, places.view(-1), frames.flatten(-2)
    )


def istft(
    input: Tensor, n_fft: int, hop_length: int | None = None, win_length: int | None = None,
    window: Tensor | None = None, center: bool = True, normalized: bool = False, onesided: bool | None = None,
    length: int | None = None, return_complex: bool = False,
):
    hop, width = n_fft // 4 if hop_length is None else hop_length, n_fft if win_length is None else win_length
    _check(
        input.is_complex() and input.dim() in (2, 3) and input.numel(),
        "istft expects a complex matrix, or a batch of them",
    )
    is_half = input.size(-2) != n_fft if onesided is None else onesided
    _check(
        input.size(-2) == (n_fft // 2 + 1 if is_half else n_fft),
        "istft: the number of frequencies does not match n_fft",
    )
    _check(0 < hop <= width, "istft expects 0 < hop_length <= win_length")
    _check(not (return_complex and is_half), "Cannot have onesided output if window or input is complex")
    weights, norm = _centred_window(window, width, n_fft, input), "ortho" if normalized else None
    _check(return_complex or not weights.is_complex(), "a complex window needs return_complex=True")
    frames = _fft.ifft(input.mT, norm=norm) if return_complex else _fft.irfft(input.mT, n_fft, norm=norm)
    signal, envelope = (
        _overlapped(frames * weights, hop),
        _overlapped((weights * weights).expand(input.size(-1), n_fft), hop),
    )
    start = n_fft // 2 if center else 0
    end = signal.size(-1) - start if length is None else start + length
    if _ops.mode.has_elements():
        _check(envelope[start:end].abs().min() >= 1e-11, "istft: the windows overlap too little to be undone")
    return _pad(signal[..., start:end] / envelope[start:end], (0, max(end - signal.size(-1), 0)))
