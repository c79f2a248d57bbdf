# Each distribution's moments, seeded samples, density, entropy and divergence.
# tolerance: 3e-4
import torch
from torch import distributions as D
from torch.distributions.normal import Normal

a, b, p = torch.tensor([0.5, 3.0]), torch.tensor([2.0, 1.5]), torch.tensor([0.2, 0.7])
spread = torch.tensor([[2.0, 0.5], [0.5, 1.0]])
FAMILIES = [
    lambda k: D.Uniform(-a * k, b * k), lambda k: D.Exponential(a * k), lambda k: D.Laplace(a * k, b),
    lambda k: D.Cauchy(a, b * k), lambda k: D.LogNormal(a, p * k), lambda k: D.HalfNormal(b * k),
    lambda k: D.Gamma(a * k, b), lambda k: D.Chi2(b * k), lambda k: D.Beta(a * k, b), lambda k: D.Dirichlet(b * k),
    lambda k: D.Poisson(a * 9 * k), lambda k: D.Geometric(p / k), lambda k: D.Binomial(60, p / k),
    lambda k: D.Binomial(5, logits=p * k), lambda k: D.OneHotCategorical(logits=a * k),
    lambda k: D.MultivariateNormal(a, spread * k), lambda k: D.MultivariateNormal(a, precision_matrix=spread * k),
    lambda k: D.Independent(Normal(a * k, b), 1),
]
OTHERS = [
    D.Gumbel(a, b), D.StudentT(b * 2, a, p), D.Multinomial(7, p),
    D.MixtureSameFamily(D.Categorical(p), Normal(a, b)),
]


def show(*values):
    print(" ", *[" ".join(f"{each:.4f}" for each in value.flatten().tolist()) for value in values], sep=" | ")


def describe(d):
    torch.manual_seed(1)
    drawn = d.sample((2,))
    print(type(d).__name__, d.batch_shape, d.event_shape, d.has_rsample)
    show(d.mean, d.variance, drawn, d.log_prob(drawn))


for family in FAMILIES:
    d = family(1)
    describe(d)
    show(D.kl_divergence(d, family(2)), d.mode, d.expand((3, 2)).mean[0])
    if not isinstance(d, D.Poisson):
        show(d.entropy())
for d in OTHERS:
    describe(d)
for family in FAMILIES[:6]:
    show(family(1).icdf(p), family(1).cdf(p))
show(D.kl_divergence(D.Gamma(a, b), Normal(a, b)), D.kl_divergence(D.Beta(a, b), D.Exponential(b)))

squashed = D.TransformedDistribution(Normal(p, p), [D.TanhTransform(cache_size=1), D.AffineTransform(1.0, -2.0)])
action = squashed.rsample()
show(action, squashed.log_prob(action), squashed.cdf(action))
print(Normal(0.0, 1.0), D.Categorical(p), D.Uniform(0, 1).support)


class Shifted(D.Distribution):
    arg_constraints = {}

    def __init__(self, shift):
        self.shift = shift
        super().__init__(shift.shape)


@D.register_kl(Shifted, Shifted)
def between_shifted(first, second):
    return (first.shift - second.shift).abs()


show(D.kl_divergence(Shifted(a), Shifted(b)))
