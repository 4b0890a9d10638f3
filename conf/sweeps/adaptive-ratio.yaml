# DFCNet's AR: the share of the flow's change of scale that the box takes.
name: adaptive-ratio
program: followspot
method: grid
metric: {name: success_auc, goal: maximize}
command:
  - ${env}
  - ${program}
  - trial
  - --experiment=adaptive-ratio
  - --baseline=keyframe_interval=1
  - --baseline=min_similarity=null
  - --baseline=adaptive_ratio=1
  - ${args_no_hyphens}
parameters:
  tracker: {value: dfcnet}
  adaptive_ratio: {values: [0, 0.2, 0.4, 0.7, 1]}
