# MDNet's online head on one shared feature map a keyframe, with checked flow between keyframes.
class_path: dfcnet.lite_tracker.LiteTracker
network: dfcnet.lite_network.LiteNetwork
weights: dfcnet-lite.safetensors
wrappers: [dfcnet.schedule.KeyframeTracker]
init_args:
  candidates: 256
  first_negatives: 2000
  first_rate: 1.0e-3
  first_steps: 30
  update_rate: 1.0e-3
  update_steps: 5
  mined: 512
  ridge: 1000
  score_gain: 1
  keyframe_interval: 3
  score_threshold: 2
  flow_size: 64
  min_similarity: 0.8
