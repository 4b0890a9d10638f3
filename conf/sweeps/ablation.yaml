# ASRF's Table 1, with the paper's recipe on ILSVRC2015 VID.
name: ablation
program: followspot
method: grid
metric: {name: success_auc, goal: maximize}
command:
  - ${env}
  - ${program}
  - trial
  - --experiment=ablation
  - ${args_no_hyphens}
parameters:
  config: {value: conf/asrf/full.yaml}
  seed_everything: {values: [0]}
  model.srfb: {values: [false, true]}
  model.msrf: {values: [false, true]}
