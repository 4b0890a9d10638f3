# MDNet's online head on one shared feature map a keyframe, with checked flow between keyframes.
class_path: dfcnet.lite_tracker.DfcnetLiteTracker
network: dfcnet.lite_network.DfcnetLiteNetwork
weights: dfcnet-lite.safetensors
wrappers: [dfcnet.schedule.KeyframeTracker]
init_args:
  candidates: 441
  first_negatives: 2000
  first_rate: 5.0e-3
  first_steps: 30
  update_rate: 5.0e-3
  update_steps: 5
  mined: 512
  ridge: 300
  score_gain: 3
  keyframe_interval: 3
  score_threshold: 10
  flow_size: 64
  min_similarity: 0.8
