# The two papers joined: asrf-lite and an online head on keyframes, and checked flow between them.
extends: asrf-lite
wrappers: [dfcnet.adaptive.AdaptiveTracker, dfcnet.schedule.KeyframeTracker]
init_args:
  calibration: [1.15, 8.35, -5.37]  # a logistic fit of IoU over 0.3, on validation videos
  keyframe_interval: 3
  score_threshold: 1
  flow_size: 64
  min_similarity: 0.8
