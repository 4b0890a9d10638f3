# ASRF as published. The paper gives the scale step; the other settings are SiamFC's.
class_path: asrf.tracker.AsrfTracker
network: asrf.network.AsrfNetwork
weights: asrf.safetensors
precision: int8
init_args:
  scale_step: 1.025
  scale_penalty: 0.9745
  scale_rate: 0.59
  window_influence: 0.176
  lost_below: 0.5
