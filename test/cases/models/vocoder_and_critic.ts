# A mel front end, a weight-normalised vocoder, a spectrally normalised critic and a CTC head.
# tolerance: 2e-4
import torch
import torch.nn.functional as F
from torch.nn import Conv1d, ConvTranspose1d, Module, ModuleList
from torch.nn.utils import remove_spectral_norm, remove_weight_norm, spectral_norm, weight_norm


def initialise(layer, mean=0.0, std=0.01):
    if layer.__class__.__name__.find("Conv") != -1:
        layer.weight.data.normal_(mean, std)


@torch.cuda.amp.autocast(enabled=False)
def mel(audio, filters):
    window = torch.hann_window(16).to(audio.device)
    powers = torch.stft(audio, 16, 4, window=window, return_complex=True)[..., :-1].abs() ** 2
    levels = torch.clamp(filters @ powers, min=1e-10).log10()
    return (torch.maximum(levels, levels.max() - 8.0) + 4.0) / 4.0


class Vocoder(Module):
    def __init__(self):
        super(Vocoder, self).__init__()
        self.ups = ModuleList()
        for index in range(2):
            self.ups.append(weight_norm(ConvTranspose1d(4 // 2**index, 2 // 2**index, 4, 2, padding=1)))
        self.ups.apply(initialise)
        self.post = weight_norm(Conv1d(1, 1, 3, 1, dilation=2, padding=2))

    def forward(self, x):
        for index in range(len(self.ups)):
            x = self.ups[index](F.leaky_relu(x, 0.1))
        return torch.tanh(self.post(x))


class Critic(Module):
    def __init__(self, is_spectral=False):
        super().__init__()
        normalise = spectral_norm if is_spectral else weight_norm
        self.convs = ModuleList([normalise(Conv1d(1, 4, 5, 2, padding=2)), normalise(Conv1d(4, 6, 3, 2, groups=2))])

    def forward(self, x):
        for layer in self.convs:
            x = F.leaky_relu(layer(x), 0.1)
        return x


torch.manual_seed(2)
vocoder, critic = Vocoder(), Critic(True)
with torch.no_grad():
    features = mel(torch.randn(2, 32), torch.rand(4, 9))
    audio = vocoder(features)
    remove_weight_norm(vocoder.post)
    print(audio[0, 0, :6], torch.allclose(audio, vocoder(features)))
    scores = critic(audio).permute(2, 0, 1).log_softmax(2)
    print(list(critic.state_dict()), remove_spectral_norm(critic.convs[0]).weight[0].detach())
    print(torch.nn.CTCLoss(reduction="none")(scores, torch.tensor([[1, 1, 2], [3, 4, 0]]), (7, 5), (3, 2)))
    print([label for label in torch.unique_consecutive(scores[:, 0].argmax(-1)).tolist() if label != 0])
