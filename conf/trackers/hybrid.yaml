# The two papers joined: asrf-lite and an online head on keyframes, and checked flow between them.
runs_fine_tuned: true
extends: asrf-lite
wrappers: [followspot.hybrid.tracker.AdaptiveTracker, dfcnet.schedule.KeyframeTracker]
init_args:
  calibration: [2.0, 5.0, -1.5]
  doubt: 1.5
  narrow: true
  keyframe_interval: 5
  score_threshold: 1
  flow_size: 64
  min_similarity: 0.8
