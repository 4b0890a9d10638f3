# The two papers joined: a slim asrf-lite and an online head on keyframes, and checked flow between.
runs_fine_tuned: true
extends: asrf-lite
weights: hybrid.safetensors
wrappers: [followspot.hybrid.tracker.IdentityTracker, dfcnet.schedule.KeyframeTracker]
init_args:
  network_weight: 2.0
  online_weight: 5.0
  evidence_bias: -2.3
  size_rate: 0.6
  doubt: 2.5
  narrow: true
  first_views: 6
  patrol_interval: 20
  keyframe_interval: 5
  score_threshold: 0
  flow: lk
  points: 9
  flow_size: 64
  min_similarity: 0.8
