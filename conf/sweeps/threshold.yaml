# DFCNet's Table 1 and Figure 3: the score threshold T. -inf is the paper's DFCNet/w.
name: threshold
program: followspot
method: grid
metric: {name: success_auc, goal: maximize}
command:
  - ${env}
  - ${program}
  - trial
  - --experiment=threshold
  - --baseline=keyframe_interval=1
  - --baseline=min_similarity=null
  - --baseline=score_threshold=-inf
  - ${args_no_hyphens}
parameters:
  tracker: {value: dfcnet}
  score_threshold: {values: ["-inf", 2, 6, 10, 18, 26, 34, 42, 50, 58]}
