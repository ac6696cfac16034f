import pickle

import numpy as np
import pytest

from eulac._core.risk import unbiased_risk
from tests.problems import blobs

pytestmark = pytest.mark.extra("torch")
torch = pytest.importorskip("torch")  # noqa: TID251 (the file is marked)
torch.set_num_threads(1)

from baselines import SoftmaxThreshold  # noqa: E402
from eulac.deep import DeepEULAC, LACLoss, MixedBatchSampler  # noqa: E402

LOSSES = ["squared", "logistic", "sigmoid", "cross_entropy", "gce"]
Y = torch.tensor([0, 1, 1, 0, 1, -1, -1, -1, -1])
LOGITS = torch.from_numpy(np.random.default_rng(0).normal(size=(9, 3)))
# Labelled rows that are far from "augmented" and unlabelled rows that are sure of it: R_ac < 0.
OVERFITTED = LOGITS + 4 * torch.where(Y[:, None] < 0, 1, -1) * torch.tensor([-1, -1, 1])


def gradient(loss, logits, y=Y):
    logits = logits.clone().requires_grad_()
    loss(logits, y).backward()
    return logits.grad


@pytest.mark.parametrize("loss", ["squared", "logistic"])
@pytest.mark.parametrize(("theta", "shares"), [(0.5, [0.2, 0.3]), ([0.6, 0.1], [0.6, 0.1])])
def test_loss_equals_the_numpy_risk(loss, theta, shares):
    expected = unbiased_risk(LOGITS.numpy(), Y.numpy(), np.array(shares), loss)
    assert LACLoss(theta, loss)(LOGITS, Y).item() == pytest.approx(expected, abs=1e-12)
    assert LACLoss(theta, loss)(LOGITS.float(), Y).item() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("loss", LOSSES)
def test_mean_over_batches_is_the_labelled_risk(loss):
    truth = torch.arange(600) % 3
    logits = torch.randn(600, 3, generator=torch.Generator().manual_seed(0)) + torch.eye(3)[truth]
    margins, chance = logits * (2 * torch.eye(3)[truth] - 1), logits.softmax(1)[range(600), truth]
    costs = {
        "squared": ((1 - margins) ** 2 / 4).sum(1),
        "logistic": (1 + (-margins).exp()).log().sum(1),
        "sigmoid": (1 / (1 + margins.exp())).sum(1),
        "cross_entropy": -chance.log(),
        "gce": (1 - chance**0.7) / 0.7,
    }
    logits = torch.cat([logits[truth < 2], logits])
    y = torch.cat([truth[truth < 2], torch.full((600,), -1)])
    sampler = MixedBatchSampler(y, 40, random_state=0)
    batches = [rows for _ in range(2) for rows in sampler]  # every row equally often
    assert len(batches) == 2 * len(sampler)
    assert all((y[rows] < 0).sum() == 20 for rows in batches)
    found = np.mean([LACLoss(2 / 3, loss)(logits[rows], y[rows]) for rows in batches])
    assert found == pytest.approx(costs[loss].mean().item(), abs=0.02)


def test_every_argument_changes_the_loss():
    base = {"theta": 0.7, "loss": "gce", "correction": "nrpr"}
    changes = [{}, {"theta": 0.6}, {"theta": [0.1, 0.6]}, {"q": 0.3}, {"rho": 2}, {"t": 2}]
    changes += [
        {"correction": None},
        {"correction": "non_negative"},
        *({"loss": n} for n in LOSSES[:-1]),
    ]
    assert len({LACLoss(**base | change)(OVERFITTED, Y).item() for change in changes}) == len(
        changes
    )


def test_non_negative_correction_only_raises_the_negative_part():
    logits = OVERFITTED.clone().requires_grad_()
    costs = -logits.log_softmax(1)[:, -1]
    (0.7 * costs[:5].mean() - costs[5:].mean()).backward()
    corrected = LACLoss(0.7, "cross_entropy", "non_negative")
    assert torch.allclose(gradient(corrected, OVERFITTED), logits.grad)
    assert corrected(-OVERFITTED, Y) == LACLoss(0.7, "cross_entropy")(-OVERFITTED, Y)


@pytest.mark.parametrize("theta", [0.5, [0.2, 0.3]])
def test_one_sided_batches(theta):
    loss = LACLoss(theta, "cross_entropy", "nrpr")
    supervised = torch.nn.functional.cross_entropy(LOGITS[:5], Y[:5])
    assert loss(LOGITS[:5], Y[:5]).item() == pytest.approx(0.5 * supervised.item())
    assert not gradient(loss, LOGITS[5:], Y[5:]).any()


def test_bad_input():
    with pytest.raises(ValueError, match="theta"):
        LACLoss(1.5)
    with pytest.raises(ValueError, match="y must be 0 to 0"):
        LACLoss(0.5)(LOGITS[:, :2], Y)
    with pytest.raises(ValueError, match="must have 4 outputs"):
        DeepEULAC(torch.nn.Linear(2, 3), 0.75).fit(*blobs()[:2])


@pytest.mark.parametrize("loss", LOSSES)
def test_estimator_learns(loss):
    X, y, test, truth = blobs()
    model = DeepEULAC(loss=loss, batch_size=64, epochs=40, random_state=0).fit(X, y)
    assert np.mean(model.predict(test) == truth) > 0.95
    assert model.theta_ == pytest.approx(0.75, abs=0.1)


def test_seeded_and_leaves_the_users_module_and_generator_alone():
    X, y, test, _ = blobs()
    module = torch.nn.Sequential(torch.nn.Dropout(0.1), torch.nn.Linear(2, 4))
    weights, state = module[1].weight.clone(), torch.get_rng_state()
    scores = [
        DeepEULAC(module, 0.75, epochs=3, random_state=seed).fit(X, y).novelty_score(test).sum()
        for seed in (0, 0, 1)
    ]
    assert scores[0] == scores[1] != scores[2]
    assert torch.equal(weights, module[1].weight)
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize("network", ["auto", "vgg16"])
def test_images_equal_flat_rows_with_a_shape(network):
    images, y = np.random.default_rng(0).random((12, 3, 8, 8)), np.arange(12) % 3 - 1
    model = DeepEULAC(network, 0.5, epochs=1, random_state=0)
    scores, flat = model.fit(images, y).decision_function(images), images.reshape(12, -1)
    model.set_params(image_shape=(3, 8, 8))
    assert np.array_equal(scores, model.fit(flat, y).decision_function(flat))


def test_the_correction_stops_the_risk_going_negative():
    X, y = np.random.default_rng(0).normal(size=(60, 40)), np.arange(60) % 3 - 1
    model = DeepEULAC(theta=0.7, loss="logistic", epochs=80, validation_share=0, random_state=0)
    assert model.set_params(correction=None).fit(X, y).training_risk_ < -1
    assert model.set_params(correction="non_negative").fit(X, y).training_risk_ > -0.1


def test_softmax_threshold_accepts_most_known_rows():
    X, y, test, truth = blobs(600)
    model = SoftmaxThreshold(epochs=20, random_state=0).fit(X, y)
    assert 0.85 < np.mean((model.predict(test) == truth)[truth >= 0]) < 1


class Masked(torch.nn.Module):
    """Never answers with the third class."""

    def __init__(self):
        super().__init__()
        self.layers = torch.nn.Sequential(torch.nn.Linear(2, 16), torch.nn.Linear(16, 4))
        self.register_buffer("mask", torch.tensor([0, 0, -torch.inf, 0]))

    def forward(self, rows):
        return self.layers(rows) - 30 * (1 - self.mask.exp())


def test_a_mask_of_minus_infinity_survives_the_averaging():
    X, y, test, truth = blobs()
    model = DeepEULAC(Masked(), 0.75, batch_size=64, epochs=20, random_state=0).fit(X, y)
    assert torch.equal(model.network_.mask, Masked().mask)
    assert np.mean((model.predict(test) == truth)[np.isin(truth, [0, 1])]) > 0.9


def test_lazy_layers():
    X, y, test, truth = blobs()
    layers = torch.nn.LazyLinear(64), torch.nn.LazyBatchNorm1d(), torch.nn.ReLU()
    network = torch.nn.Sequential(*layers, torch.nn.LazyLinear(4))
    model = DeepEULAC(network, 0.75, batch_size=64, epochs=30, random_state=0).fit(X, y)
    assert np.mean(model.predict(test) == truth) > 0.9


def test_a_fit_on_the_cpu_seeds_no_other_device(monkeypatch):
    seeded = []
    for name in "manual_seed", "manual_seed_all":
        monkeypatch.setattr(torch.cuda, name, seeded.append)
    DeepEULAC(theta=0.75, epochs=1, device="cpu", random_state=0).fit(*blobs()[:2])
    assert not seeded


@pytest.mark.skipif(torch.cuda.is_available(), reason="it needs a machine with no GPU")
def test_a_model_that_was_fitted_on_a_gpu_loads_without_one():
    X, y, test, _ = blobs()
    model = DeepEULAC(theta=0.75, epochs=1, random_state=0).fit(X, y)
    expected, model._device = model.novelty_score(test), torch.device("cuda")
    assert np.array_equal(pickle.loads(pickle.dumps(model)).novelty_score(test), expected)
