# hybrid's logic on a larger network.
extends: hybrid
network: asrf.precise_network.PreciseNetwork
weights: precise.safetensors
precision: int8
threads: 2
init_args:
  recall_weight: null
  network_weight: 3.0
  evidence_bias: -2.0
