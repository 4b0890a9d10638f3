# DFCNet's keyframe interval K.
name: interval
program: followspot
method: grid
metric: {name: success_auc, goal: maximize}
command:
  - ${env}
  - ${program}
  - trial
  - --experiment=interval
  - --baseline=keyframe_interval=1
  - --baseline=min_similarity=null
  - ${args_no_hyphens}
parameters:
  tracker: {value: dfcnet}
  keyframe_interval: {values: [2, 3, 4, 5, 8, 12]}
