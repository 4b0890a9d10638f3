# DFCNet as published, but with DIS in place of FlowNet2, and a check of its result.
extends: mdnet
wrappers: [dfcnet.schedule.KeyframeTracker]
init_args:
  keyframe_interval: 3
  score_threshold: 10
  points: 100
  keep_ratio: 0.9
  adaptive_ratio: 0.4
  flow: dis
  flow_size: 256
  flow_margin: 3
  min_similarity: 0.5
