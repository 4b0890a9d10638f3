# ASRF's Table 1 at a budget that one CPU core can meet.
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
  config: {value: conf/asrf/small.yaml}
  seed_everything: {values: [0]}
  model.srfb: {values: [false, true]}
  model.msrf: {values: [false, true]}
