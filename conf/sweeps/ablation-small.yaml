# ASRF's Table 1 at one CPU core's budget: each variant goes on from the shipped siamfc.
name: ablation-small
program: followspot
method: grid
metric: {name: success_auc, goal: maximize}
command:
  - ${env}
  - ${program}
  - trial
  - --experiment=ablation-small
  - ${args_no_hyphens}
parameters:
  config: {value: conf/asrf/addon.yaml}
  model.initial_weights: {value: siamfc}
  data.val_frames: {value: 30}
  seed_everything: {values: [11]}  # siamfc has seen the pairs of 10
  model.srfb: {values: [false, true]}
  model.msrf: {values: [false, true]}
