import pytest
import torch

from mlcore.extract.bilstm.layers import Layer, Slot
from mlcore.extract.bilstm.network import Head, log_likelihood


@pytest.mark.parametrize("lengths", [(1,), (1, 7, 3), (200, 2)])
@pytest.mark.parametrize("spread", [1, 40])
def test_the_likelihood_and_its_slopes_are_the_librarys(lengths, spread):
    torch.manual_seed(0)
    crf = Head(Layer([Slot("finding", 0), Slot("organ", 0)])).crf
    for weights in crf.parameters():
        weights.data += torch.randn_like(weights)
    mask = torch.arange(max(lengths))[:, None] < torch.tensor(lengths)
    emissions = (spread * torch.randn(*mask.shape, crf.num_tags)).requires_grad_()
    tags = torch.randint(crf.num_tags, mask.shape)
    inputs = emissions, *crf.parameters()

    ours = log_likelihood(crf, emissions, tags, mask)
    slopes = torch.autograd.grad(ours.sum(), inputs, materialize_grads=True)
    theirs = crf(emissions, tags, mask, reduction="none")

    torch.testing.assert_close(ours, theirs, rtol=1e-5, atol=1e-3)
    expected = torch.autograd.grad(theirs.sum(), inputs, materialize_grads=True)
    torch.testing.assert_close(slopes, expected, rtol=0, atol=1e-2)
