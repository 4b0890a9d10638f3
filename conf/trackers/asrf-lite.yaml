# SRFB and MSRF on a pretrained mobile backbone, with a box head and one search crop.
class_path: asrf.box_tracker.BoxHeadTracker
network: asrf.lite_network.AsrfLiteNetwork
weights: asrf-lite.safetensors
threads: 1  # a second one gains little, and takes a core from decoding
init_args:
  window_influence: 0.85
  shape_penalty: 0.3
  size_rate: 0.8
  lost_below: 0.2
  recall_weight: 2
  refresh_interval: 5
