# DFCNet's KR: the share of the flow's points that are kept.
name: keep-ratio
program: followspot
method: grid
metric: {name: success_auc, goal: maximize}
command:
  - ${env}
  - ${program}
  - trial
  - --experiment=keep-ratio
  - --baseline=keyframe_interval=1
  - --baseline=min_similarity=null
  - --baseline=keep_ratio=1
  - ${args_no_hyphens}
parameters:
  tracker: {value: dfcnet}
  keep_ratio: {values: [0.5, 0.7, 0.8, 0.9, 1]}
