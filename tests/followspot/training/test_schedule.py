import pytest
import torch

from followspot.training.schedule import muon


def muon_step(monkeypatch, has_bf16):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_bf16)
    weight = torch.zeros(16, 32, requires_grad=True)
    weight.grad = torch.randn(16, 32, generator=torch.Generator().manual_seed(0))
    muon([weight], rate=1).step()
    return weight.detach()


@pytest.mark.parametrize("has_bf16", [False, True])
def test_muon_orthogonalises_in_bf16_only_where_the_cpu_has_it(monkeypatch, has_bf16):
    step = muon_step(monkeypatch, has_bf16)
    assert 0.6 < torch.linalg.svdvals(step).min() < torch.linalg.svdvals(step).max() < 1.3
    assert torch.equal(step, step.bfloat16().float()) == has_bf16
