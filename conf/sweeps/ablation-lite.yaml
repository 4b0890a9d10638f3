# ASRF's Table 1 for the lite network: each variant goes on from hybrid's weights.
name: ablation-lite
program: followspot
method: grid
metric: {name: success_auc, goal: maximize}
command:
  - ${env}
  - ${program}
  - trial
  - --experiment=ablation-lite
  - ${args_no_hyphens}
parameters:
  config: {value: conf/asrf/slim-ablation.yaml}
  seed_everything: {values: [10, 11, 12]}
  model.srfb: {values: [false, true]}
  model.msrf: {values: [false, true]}
